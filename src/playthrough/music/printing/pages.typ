// The pages of a printed score. pages.py gives the job.
#let job = json(bytes(sys.inputs.job))
#let paper = job.paper
#let full-width = (paper.width - 2 * paper.side) * 1mm
#let tallest-system = (paper.height - 2 * paper.end - 30) * 1mm
#let lead = job.pieces.first()
#let running-title = if job.pieces.len() == 1 { (lead.title, lead.part).filter(each => each != "").join(" – ") }

#set document(title: lead.title) if job.pieces.len() == 1 and lead.title != ""
#set text(font: job.fonts, size: 11pt)
#set page(
  width: paper.width * 1mm,
  height: paper.height * 1mm,
  margin: (x: paper.side * 1mm, y: paper.end * 1mm),
  header: context if here().page() > 1 { align(center, text(size: 9pt, running-title)) },
  footer: context align(center, text(size: 9pt, counter(page).display("1 / 1", both: true))),
)
#show heading: it => text(size: if job.pieces.len() == 1 { 20pt } else { 15pt }, weight: "bold", it.body)

#for piece in job.pieces {
  block(sticky: true, width: 100%, above: 10mm, below: 3mm, inset: (left: 3mm, right: 1mm), {
    if piece.part != "" { block(below: 2mm, text(size: 13pt, weight: "bold", piece.part)) }
    if piece.title != "" { align(center, heading(piece.title)) }
    if piece.subtitle != "" { align(center, block(above: 3mm, text(size: 12pt, piece.subtitle))) }
    if piece.composer + piece.lyricist != "" {
      grid(columns: (1fr, 1fr), gutter: 10mm, align: (left, right), piece.lyricist, piece.composer)
    }
  })
  for system in piece.systems {
    let width = calc.min(full-width, tallest-system / system.shape)
    block(spacing: 3mm, image(bytes(system.svg), format: "svg", width: width))
  }
  if piece.words.len() > 0 {
    block(above: 6mm, inset: (x: 20mm), piece.words.map(line => [#line]).join(linebreak()))
  }
}
