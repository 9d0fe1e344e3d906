harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: [check, core]),
  dependencies: core,
)
