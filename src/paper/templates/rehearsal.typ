#set text(font: json(bytes(sys.inputs.data)).font, lang: "en", region: "gb")
#set par(justify: true)
#lorem(60) *#lorem(2)* _#lorem(2)_
#table(columns: 2, [1], [2])
#raw("import math\n\n\ndef root(x: float = 2.0, **more) -> float:\n    \"\"\"Text.\"\"\"\n    return math.sqrt([x][0])  # More.", lang: "python", block: true)
