# A project of its own, which finds Tilewright installed or in subprojects/.
project('tilewright-examples', 'c', default_options: ['c_std=c11', 'warning_level=3'])

tilewright = dependency('tilewright')

foreach name : ['triangle', 'pls', 'shadow_map', 'skybox', 'bloom']
  test(name, executable(name, name + '.c', dependencies: tilewright), args: name + '.png')
endforeach

model_to_png = executable('model_to_png', 'model_to_png.c', dependencies: tilewright)
test('model_to_png', model_to_png, args: ['builtin:straws', 'straws.png'])

draw_model = executable('draw_model', 'draw_model.c', dependencies: tilewright)
test('draw_model', draw_model, args: ['builtin:straws', 'draw_model.png'])

test(
  'toon',
  find_program('tilewright'),
  args: ['render', 'builtin:lights', '--shader', files('toon.c'), '--size=640x360', '-o', 'toon.png'],
)

check = dependency('check', required: false, disabler: true)
test(
  'golden_test',
  executable('golden_test', 'golden_test.c', dependencies: [tilewright, check]),
  args: files('chart.png'),
)

glslang = find_program('glslangValidator', required: false, disabler: true)
capture_shaders = []
foreach stage : ['vert', 'frag']
  capture_shaders += custom_target(
    stage + '.spv',
    input: 'capture.' + stage,
    output: stage + '.spv',
    command: [glslang, '--quiet', '-V', '@INPUT@', '-o', '@OUTPUT@'],
  )
endforeach
test(
  'capture',
  executable('capture', 'capture.c', dependencies: tilewright),
  args: [capture_shaders, 'rings.capture'],
)
