// provides: chrono chrono_literals filesystem literals placeholders string_literals string_view_literals this_thread
// Namespaces that host code often names in a using-directive, which would otherwise be an error in every lookup.
namespace std {
namespace chrono {}
namespace filesystem {}
namespace placeholders {}
namespace this_thread {}
inline namespace literals {
inline namespace chrono_literals {}
inline namespace string_literals {}
inline namespace string_view_literals {}
}  // namespace literals
}  // namespace std
