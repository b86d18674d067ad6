# Bash completion for graphtool. It asks the command itself, so it knows the installed version.

_graphtool_help() {
    ARGP_HELP_FMT=rmargin=10000 LC_ALL=C "$@" --help 2>&1
}

# The values of an option that has a fixed set. The command lists them as it refuses another, and
# --help stops it before any work if it does not.
_graphtool_choices() {
    _graphtool_help "$1" "$2" "$3=?" |
        sed -nE '1s/.*(one of|give) (auto,.*|[a-z0-9| ]*\|.*)$/\2/p; 1s/.*choose one of //p' |
        sed -E 's/,|\|| or / /g; s/:N/:0/'
}

_graphtool() {
    local tool=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} words
    # Bash makes three words of --option=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
        words=$(_graphtool_help "$tool" | sed -nE '/^ Commands:/,/^$/s/^  ([a-z]+) .*/\1/p')
    elif [[ $word == -* ]]; then
        ((COMP_CWORD > 1)) || command=
        words=$(_graphtool_help "$tool" ${command:+"$command"} |
            sed -nE 's/^ +(-., )?(--[a-z0-9-]+).*/\2/p')
    elif [[ $previous == --* ]]; then
        words=$(_graphtool_choices "$tool" "$command" "$previous")
    elif ((COMP_CWORD == 2)); then
        words=$(_graphtool_help "$tool" "$command" | sed -nE '1s/.* ([a-z]+\|[a-z|]+)$/\1/p' |
            tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word")
}

# With no word of ours to offer, Bash completes the names of files.
complete -o default -F _graphtool graphtool
