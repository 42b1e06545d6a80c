ui_sources += files(
  'difference-scale.c',
  'grey-table.c',
  'layer.c',
  'layout.c',
  'paint-source.c',
  'painter.c',
  'pane.c',
  'renderer.c',
  'scene.c',
)
