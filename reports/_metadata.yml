# How the report looks as a web page, a PDF (--to typst) and a Word file (--to docx).
fig-format: retina
papersize: a4
margin: { x: 1in, y: 0.9in }
execute:
  echo: false
  warning: false
format:
  html:
    toc: true
    echo: true
    code-fold: true
    code-overflow: wrap
    embed-resources: true
    html-math-method: plain
    include-in-header:
      text: |
        <style>
        main { overflow-wrap: break-word; font-variant-numeric: tabular-nums; }
        main img { max-width: 100%; height: auto; }
        main col { width: auto !important; }
        @media (max-width: 500px) {
          #quarto-content { display: block !important; padding: 0 8px; }
          main .table, main pre { font-size: 12px; }
          main .table > :not(caption) > * > * { padding: 0.3rem 0.15rem; }
          main .table td:first-child { overflow-wrap: anywhere; min-width: 5.6em; }
        }
        </style>
