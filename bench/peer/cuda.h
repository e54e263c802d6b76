// Programs often name this header only for the runtime API, which clang-cuda has already included.
