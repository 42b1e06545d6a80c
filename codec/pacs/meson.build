imaging_deps += [
  meson.get_compiler('cpp').find_library('dcmnet'),
  dependency('openssl', version: '>= 3', include_type: 'system'),
]

imaging_sources += files(
  'association.cpp',
  'move-port.c',
  'outgoing.c',
  'query.c',
  'receiver.c',
  'retrieve.c',
  'server.c',
  'status.c',
  'store.c',
  'transport.cpp',
)
