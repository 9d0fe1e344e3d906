project(
  'tilewright',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
for_web = host_machine.system() == 'emscripten'

# The same bits everywhere: the compiler may never fuse a multiply and an add by itself. The two
# flags after that change no value; they let it vectorize square roots and selects.
exact_args = ['-ffp-contract=off']
vector_args = ['-fno-math-errno', '-fno-trapping-math']
add_project_arguments(
  exact_args,
  vector_args,
  '-fvisibility=hidden',
  '-D_GNU_SOURCE',
  '-DTILEWRIGHT_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

# On x86 GCC zeroes a descriptor of a hundred bytes with a string instruction, which takes longer to
# start than a small batch's whole lookup does.
add_project_arguments(
  cc.get_supported_arguments('-mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign'),
  language: 'c',
)

# A subproject takes its parent's build type, and unoptimized kernels are many times slower.
if meson.is_subproject() and get_option('optimize_subproject')
  add_project_arguments('-O3', language: 'c')
endif

if get_option('fuzz')
  sanitizers = '-fsanitize=address,undefined,fuzzer-no-link'
  add_project_arguments(sanitizers, '-fno-sanitize-recover=all', language: ['c', 'cpp'])
  add_project_link_arguments(sanitizers, language: ['c', 'cpp'])
endif

includes = include_directories('.', 'include')

# Kernels and built-in shaders are compiled once for each of these; the CPU picks at run time.
isas = {'portable': get_option('optimization') == '3' ? ['-O2'] : []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mf16c', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']
  # On x86 GCC leaves a loop's chains of dependent steps one after another, and they then fill the
  # CPU's scheduler. These flags interleave them.
  avx2 += cc.get_supported_arguments('-fschedule-insns', '-fsched-pressure')
  avx512 = ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mprefer-vector-width=512']
  isas += {'avx2': avx2, 'avx512': avx2 + avx512}
elif host_machine.cpu_family() == 'aarch64'
  isas += {'neon': []}
endif
isa_args = {}
# web/kernels/ compiles them in its own way.
foreach isa, flags : for_web ? {} : isas
  if get_option('fuzz')
    # They are most of the time to compile. Captures are played on the portable ones.
    flags += isa == 'portable' ? ['-fno-sanitize=all', '-fsanitize=address', '-O1'] : '-fno-sanitize=all'
  endif
  isa_args += {isa: flags + ['-DTW_TARGET=' + isa, '-DTW_TARGET_' + isa.to_upper()]}
endforeach

if for_web
  subdir('web/libraries')
endif

# The GPU API. Each folder adds its files.
core_sources = []
core_kernels = []
core_deps = [
  dependency('threads'),
  cc.find_library('m', required: false),
  dependency('libisal', include_type: 'system'),
]
subdir('base')
subdir('rays')
subdir('raster')
subdir('tiler')
subdir('sortlast')
subdir('dsbr')
subdir('device')
subdir('hardware')
core_library = static_library(
  'core',
  core_sources,
  link_whole: core_kernels,
  include_directories: includes,
  dependencies: core_deps,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: includes,
  dependencies: core_deps,
)

subdir('spirv')
subdir('runner')
subdir('capture')
subdir('images')
subdir('advice')
subdir('scenes')
subdir('shaders')
subdir('renderer')
subdir('lessons')
subdir('app')
if for_web
  subdir('cli')
  subdir('viewer')
  subdir('web')
  subdir_done()
endif
subdir('vulkan')
subdir('cli')
subdir('viewer')
subdir('library')
subdir('packaging')
if not meson.is_subproject()
  subdir('bench')
  subdir('tests')
endif
