#let data = json(bytes(sys.inputs.data))
// Typst reuses the layout of whatever has not changed, so functions hold on to these and not to all the data.
#let (text-width, floating) = (data.page.textWidth * 1pt, data.floating)
#let accent = rgb("#1b4a78")

#set document(title: data.plainTitle, date: none)
#set page(
  paper: "a4",
  margin: (x: data.page.side * 1pt, top: data.page.top * 1pt, bottom: data.page.bottom * 1pt),
  numbering: "1",
)
#set text(font: data.font, size: 10.5pt, lang: "en", region: "gb", costs: (hyphenation: 200%))
#set par(justify: true, leading: 0.58em, spacing: 1.05em)
#set list(indent: 0.6em, spacing: 0.7em)
#show heading: set text(size: 12.5pt)
#show heading: set block(above: 1.5em, below: 0.8em)

#let span(it) = {
  // An empty box lets a line break, and adds nothing to copied text.
  let pieces(style) = it.pieces.map(style).join(box())
  if it.kind == "emphasis" { emph(pieces(text)) }
  else if it.kind == "strong" { strong(pieces(text)) }
  else if it.kind == "code" { pieces(raw) }
  // Typst fails on some links that are hyphenated, so this one is kept whole.
  else if it.kind == "ref" { box(link(label(it.anchor), text(fill: accent, it.text.replace(" ", "\u{a0}")))) }
  else if it.kind == "cite" {
    let number(n) = link(label("reference-" + str(n)), text(fill: accent, str(n)))
    "[" + it.numbers.map(number).join(",\u{a0}") + "]"
  }
  else { pieces(text) }
}
#let prose(spans) = [#spans.map(span).join()]

// Where things fell, for the pass that decides what must float.
#let mark(anchor, point) = place(context [
  #metadata((anchor: anchor, point: point, page: here().page(), y: here().position().y.pt())) <mark>
])
#let target(name) = [#metadata(none)#label(name)]

#let caption(it) = {
  set text(size: 9.5pt)
  set par(leading: 0.5em)
  let body = [#strong(it.name + ".") #prose(it.caption)]
  context align(if measure(body).width < text-width { center } else { left }, par(body))
}

#let figure-body(it) = {
  block(below: 7pt, image(bytes(it.svg), format: "svg", width: 100%, alt: it.name))
  caption(it)
}

#let table-body(it) = {
  let (size, gutter, widths) = it.layout
  let last = widths.len() - 1
  let half = gutter / 2 * 1pt
  let all-titled = it.groups.all(group => group.title.len() > 0)
  let cells((index, group)) = {
    if index > 0 { (table.hline(stroke: 0.3pt),) }
    if group.title.len() > 0 {
      let title = table.cell(colspan: last + 1, align: left, inset: (top: 0.55em), prose(group.title))
      (table.header(level: 2, repeat: all-titled, title),)
    }
    group.rows.join().map(cell => table.cell(breakable: false, prose(cell)))
  }
  block(sticky: true, below: 7pt, width: 100%, caption(it))
  set text(size: size * 1pt, hyphenate: false)
  set par(justify: false, leading: 0.45em)
  align(center, table(
    columns: widths.enumerate().map(((x, width)) => width * 1pt + half * (int(x > 0) + int(x < last))),
    inset: (x, y) => (left: half * int(x > 0), right: half * int(x < last), y: if y == 0 { 0.55em } else { 0.42em }),
    align: (x, y) => (if it.columns.at(x).holds == "number" { right } else { left }) + if y == 0 { bottom } else { top },
    stroke: none,
    table.header(table.hline(stroke: 0.8pt), ..it.columns.map(column => prose(column.head)), table.hline(stroke: 0.45pt)),
    ..it.groups.enumerate().map(cells).flatten(),
    table.hline(stroke: 0.8pt),
  ))
}

#let exhibit(it) = {
  let body = block(width: 100%, breakable: it.long, above: 1.4em, below: 1.5em, {
    mark(it.anchor, "start")
    target(it.anchor)
    if it.kind == "figure" { figure-body(it) } else { table-body(it) }
  })
  if it.mayFloat { mark(it.anchor, "before") }
  if it.anchor in floating { place(top, float: true, clearance: 1.6em, body) } else { body }
}

#let listing(it) = {
  show raw: set text(size: 7.5pt)
  set par(justify: false, leading: 0.55em)
  block(
    width: 100%, fill: luma(247), inset: 7pt, radius: 2pt, breakable: it.lines.len() > 8,
    raw(it.lines.join("\n", default: ""), lang: it.language, block: true),
  )
}

#let is-fixed(it) = "mayFloat" in it and not it.mayFloat

#let pieces(all) = for (index, it) in all.enumerate() {
  // A table that cannot float must not pass those that are waiting to.
  if index > 0 and is-fixed(it) { place.flush() }
  if it.kind == "paragraph" {
    let introduces = all.at(index + 1, default: it).kind in ("code", "list") and it.spans.map(s => s.text.len()).sum() < 200
    block(sticky: introduces, width: 100%, par(prose(it.spans)))
  }
  else if it.kind == "list" { list(..it.items.map(prose)) }
  else if it.kind == "code" { listing(it) }
  else { exhibit(it) }
}

#let chapter(it) = {
  if it.pieces.len() > 0 and is-fixed(it.pieces.first()) { place.flush() }
  heading(numbering: (..) => it.number + h(0.5em), prose(it.title))
  pieces(it.pieces)
}

#align(center, {
  set par(justify: false)
  block(below: 13pt, text(size: 16.5pt, weight: "bold", hyphenate: false, par(leading: 0.48em, prose(data.title))))
  block(below: 14pt, text(size: 9.5pt, data.byline.map(prose).join(linebreak())))
})

#if data.notice.len() > 0 {
  set text(size: 9.5pt)
  block(width: 100%, inset: 7pt, fill: rgb("#fdf4ec"), stroke: 0.6pt + rgb("#b3541e"), par(prose(data.notice)))
}

#if data.abstract.len() > 0 {
  set text(size: 10pt)
  block(inset: (x: 10pt), below: 12pt, par(leading: 0.5em)[#strong[Abstract.] #prose(data.abstract)])
}

#if data.glance.len() > 0 {
  set text(size: 9.3pt)
  set par(justify: false, leading: 0.48em)
  block(width: 100%, inset: (x: 10pt, y: 9pt), radius: 2pt, fill: rgb("#f2f5f8"), context {
    let heads = data.glance.map(row => text(fill: accent, weight: "bold", prose(row.label)))
    grid(
      columns: (calc.min(100pt, calc.max(..heads.map(head => measure(head).width))), 1fr),
      column-gutter: 10pt,
      row-gutter: 0.8em,
      ..heads.zip(data.glance.map(row => prose(row.spans))).flatten(),
    )
  })
}

#pieces(data.opening)
#for it in data.sections { chapter(it) }

#if data.references.len() > 0 {
  place.flush()
  heading[References]
  set text(size: 9.3pt)
  set par(justify: false, leading: 0.48em)
  for (index, spans) in data.references.enumerate(start: 1) {
    block(breakable: false, spacing: 0.75em, grid(
      columns: (1.9em, 1fr),
      column-gutter: 0.6em,
      align(right, target("reference-" + str(index)) + "[" + str(index) + "]"),
      prose(spans),
    ))
  }
}

#for it in data.appendices { chapter(it) }
// While the appendices are left out, the links to them still need somewhere to point.
#for anchor in data.leftOut { target(anchor) }
