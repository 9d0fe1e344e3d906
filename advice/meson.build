advice = declare_dependency(
  link_with: static_library('advice', files('advice.c'), dependencies: [runner, images]),
  dependencies: [runner, images],
)
