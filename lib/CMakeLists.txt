add_subdirectory(Runtime)
add_subdirectory(Layout)
add_subdirectory(IR)
add_subdirectory(Pipelines)
