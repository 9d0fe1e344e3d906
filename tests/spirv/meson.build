glslang = find_program('glslangValidator', required: get_option('vulkan'))
spirv_opt = find_program('spirv-opt', required: get_option('vulkan'))
if not glslang.found() or not spirv_opt.found()
  subdir_done()
endif

test_environment.set('GLSLANG', glslang.full_path())
test_environment.set('SPIRV_OPT', spirv_opt.full_path())
foreach name : ['cost', 'flow', 'formulas', 'graphics', 'resources']
  test_programs += [['spirv-' + name, files(name + '.c', 'compiled.c'), [harness, spirv]]]
endforeach
