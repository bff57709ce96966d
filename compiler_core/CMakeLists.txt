foreach(folder support records memory dialects import passes execution analysis pipeline)
  add_subdirectory(${folder})
endforeach()
