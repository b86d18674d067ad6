#pragma once

#include <graph/context.h>

// While an Interrupt exists, SIGINT cancels the context's call and also reaches Python's handler.
// Only the main thread creates one. With a null context, or inside another, it does nothing.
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
