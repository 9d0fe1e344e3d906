# These load the driver into the machine's own programs, which have no sanitizer's runtime.
if not has_driver or meson.is_cross_build() or get_option('b_sanitize') != 'none'
  subdir_done()
endif

foreach name, script : {
  'run-command': 'command.py',
  'clients': 'clients.py',
  'clients-captures': 'captures.py',
  'golden-programs': 'suites.py',
}
  test(
    name,
    find_program('python3'),
    args: ['-B', files(script), tilewright, vulkan_manifest],
    depends: vulkan_driver,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
