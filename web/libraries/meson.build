# The libraries, from the sources that scripts/web has unpacked. Each row has the folder, the
# patterns of the files that the program reaches, the folders of its headers, and its own flags.
fs = import('fs')
sources = get_option('web_sources')
sdl_config = ['-include', meson.current_source_dir() / 'sdl_config.h']
libraries = {
  'cgif': ['cgif', 'src/*.c', ['inc'], []],
  'jansson': ['jansson', 'src/*.c', ['src', 'android'], ['-DHAVE_STDINT_H', '-DHAVE_UNISTD_H']],
  'libisal': [
    'libisal',
    '''crc/crc{64_base,_base,_base_aliases}.c igzip/{adler32,proc_heap}_base.c
       igzip/{encode_df,flatten_ll,huff_codes,hufftables_c,igzip}.c
       igzip/igzip_{base,base_aliases,icf_base,icf_body,inflate}.c''',
    ['include'],
    [],
  ],
  'libwebp': [
    'libwebp',
    '''src/dec/*.c src/dsp/{alpha_processing,cpu,dec,dec_clip_tables,filters,lossless}.c
       src/dsp/{rescaler,upsampling,yuv}.c src/utils/{bit_reader,color_cache,huffman}_utils.c
       src/utils/{quant_levels_dec_,random_,rescaler_,thread_,}utils.c''',
    ['.', 'src'],
    ['-DWEBP_REDUCE_SIZE'],
  ],
  'libzstd': ['libzstd', 'lib/{common,decompress}/*.c', ['lib'], []],
  'meshoptimizer': [
    'meshoptimizer',
    'src/{indexcodec,vertexcodec,vertexfilter}.c',
    ['src'],
    ['-xc++', '-std=c++11', '-fno-exceptions', '-DMESHOPTIMIZER_NO_SIMD'],
  ],
  'sdl2': [
    'libsdl2',
    '''src/SDL{,_assert,_error,_hints,_list,_log}.c src/atomic/*.c src/events/SDL_*events.c
       src/events/SDL_{gesture,keyboard,mouse,quit,touch}.c src/file/SDL_rwops.c src/cpuinfo/*.c
       src/stdlib/SDL_{getenv,iconv,malloc,qsort,stdlib,string}.c src/thread/{.,pthread}/*.c
       src/timer/{.,unix}/*.c src/video/dummy/*.c
       src/video/SDL_{blit,clipboard,pixels,rect,surface,video}.c''',
    ['include'],
    ['-std=gnu11'],
  ],
}

quiet = ['-w', '-Os', '-DNDEBUG']
add_project_arguments(
  ['-I' + meson.current_source_dir() / '../libc', '-isystem' + sources / 'include'],
  # glibc's string.h has a basename that takes a constant, and musl has only this one.
  ['-include', 'libgen.h', '-Wno-incompatible-pointer-types-discards-qualifiers'],
  language: 'c',
)
foreach name, row : libraries
  folder = sources / row[0]
  paths = run_command('bash', '-c', 'cd "$0" && realpath ' + ' '.join(row[1].split()), folder, check: true)
  flags = name == 'sdl2' ? sdl_config : []
  foreach headers : row[2]
    flags += '-isystem' + folder / headers
  endforeach
  meson.override_dependency(
    name,
    declare_dependency(
      link_with: static_library(name, paths.stdout().strip().split('\n'), c_args: quiet + flags + row[3]),
      compile_args: flags,
      version: fs.read(folder / 'debian/changelog').split('(')[1].split(')')[0],
    ),
  )
endforeach

single_headers = declare_dependency(
  link_with: static_library('single-headers', 'single_headers.c', c_args: ['-w']),
  version: '0.8',
)
meson.override_dependency('stb', single_headers)
meson.override_dependency('libxxhash', single_headers)
