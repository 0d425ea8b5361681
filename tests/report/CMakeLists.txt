matiz_tests(report matiz_report)
