#pragma once

#include <graph/context.h>

// While one lives, SIGINT cancels a context's call, and then goes on to Python's own handler. Only
// the main thread makes one. With a null context, or inside another, it does nothing.
class Interrupt {
  public:
    Interrupt(graph_context *context, bool &cancelled);
    ~Interrupt();
    Interrupt(const Interrupt &) = delete;
    Interrupt &operator=(const Interrupt &) = delete;

  private:
    bool &cancelled;
    bool hooked = false;
};
