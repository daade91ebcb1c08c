# Shared by every report: one file that needs no network.
format:
  html:
    embed-resources: true
    toc: true
    toc-depth: 2
    theme: default
    css: report.css
    html-math-method: plain
    anchor-sections: false
    code-copy: false
    code-overflow: wrap
