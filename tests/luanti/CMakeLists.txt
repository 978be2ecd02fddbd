emberbox_add_test(luanti
  SOURCES export_test.cpp import_test.cpp luanti_support.cpp packet_test.cpp
  LIBRARIES emberbox_converters emberbox_fx_support zstd::libzstd_shared)
