find_program(NODE node)
if(NODE AND EXISTS "${PROJECT_SOURCE_DIR}/node_modules/playwright-core")
  add_test(NAME page COMMAND "${NODE}" --test-reporter=spec tests/page/all.mjs
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  # Other work on the same cores would disturb the times that it takes.
  set_tests_properties(page PROPERTIES ENVIRONMENT "MATIZ=$<TARGET_FILE:matiz>" RUN_SERIAL ON)
else()
  message(WARNING "The page's tests need Node.js and `npm ci`, and are left out")
endif()
