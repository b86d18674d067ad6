# A made-up graph in the form that Gephi exports.
graph
[
  Creator Gephi
  node
  [
    id u7
    label "Ann"
    graphics
    [
      x -1.2207031E-4
      y 31.5
      fill "#999999"
    ]
    team "red"
  ]
  node [ id u2 label "Bob" team "red" ]
  node [ id u5 label "Cy" team "blue" ]
  edge
  [
    id 0
    source u7
    target u2
    value 2.5
    directed 1
  ]
  edge [ id 1 source u2 target u5 value 1.0 directed 1 ]
]
