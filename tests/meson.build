check = dependency('check', required: get_option('tests'), include_type: 'system')
if not check.found()
  subdir_done()
endif

test_support = declare_dependency(
  link_whole: static_library('support', 'support.c', dependencies: [check, core]),
  dependencies: check,
)

# Each folder adds [name, sources, dependencies]; each entry becomes one program.
test_programs = []
test_needs = []
test_environment = environment({'TILEWRIGHT_SOURCE': meson.project_source_root()})
# Meson has glibc fill every allocation. Reusing freed memory spares that a page fault each time.
test_environment.set('MALLOC_MMAP_THRESHOLD_', '33554432')
test_environment.set('MALLOC_TRIM_THRESHOLD_', '268435456')
subdir('builtin')
subdir('cli')
subdir('coders')
subdir('core')
subdir('cores')
subdir('faults')
subdir('gltf')
subdir('gpus')
subdir('golden')
subdir('images')
subdir('inspect')
subdir('memory')
subdir('rays')
subdir('spirv')
subdir('shading')
subdir('capture')
subdir('textures')
subdir('advice')
subdir('profile')
subdir('viewer')
subdir('vulkan')
subdir('clients')
subdir('lessons')
subdir('install')
subdir('import')
subdir('polygons')
subdir('web')
subdir('fuzz')

# Optimizing a test would take longer than running it. Clang, though, warns of a shader's loop that
# it has not vectorized.
test_options = cc.get_id() == 'gcc' ? ['optimization=1'] : []
foreach program : test_programs
  test(
    program[0],
    executable(
      'test-' + program[0],
      program[1],
      dependencies: [test_support, program[2]],
      override_options: test_options,
    ),
    env: test_environment,
    depends: test_needs,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
