package terminal

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"kernmap/present"
	"kernmap/templates/plain"
)

const (
	columnGap = 2
	// maxColumn keeps one long name from pushing every row's further columns away.
	maxColumn = 48
	// minProse is the least room in which the last column is wrapped.
	minProse = 24
)

// Column heads a column of a table.
type Column = present.Column

// table styles a table's phrases. The rows' notes are a last column.
func (p *Printer) table(t present.Table) {
	rows := make([][]Text, len(t.Rows))
	for i, row := range t.Rows {
		for _, cell := range row.Cells {
			rows[i] = append(rows[i], styled(cell))
		}
		if row.Note != "" {
			rows[i], t.Columns = append(rows[i], Faint.Of(row.Note)), append(t.Columns[:len(row.Cells)], Column{})
		}
	}
	p.Table(t.Columns, rows)
}

// spacedTable is table after an empty line, if there are rows.
func (p *Printer) spacedTable(t present.Table) {
	if len(t.Rows) > 0 {
		p.newline()
		p.table(t)
	}
}

func styled(phrase present.Phrase) Text {
	if phrase.Kind != "" {
		return kindStyle(phrase.Kind).Of(phrase.Text)
	}
	styles := [...]Style{present.Quiet: Faint, present.InRegister: Register, present.Caution: Caution, present.Fault: Bad}
	return styles[phrase.Tone].Of(phrase.Text)
}

// inLowerCase starts a title in lower case, unless it starts with an acronym.
func inLowerCase(title string) string {
	if len(title) < 2 || unicode.IsUpper(rune(title[1])) {
		return title
	}
	return strings.ToLower(title[:1]) + title[1:]
}

// Table writes rows, indented, under the columns' titles if they have any. A row may be short.
// Empty columns are left out, and the last column is wrapped.
func (p *Printer) Table(heads []Column, rows [][]Text) {
	widths := make([]int, len(heads))
	for _, row := range rows {
		for i := range row {
			row[i].Text = plain.Safe(row[i].Text)
			widths[i] = max(widths[i], min(plain.Columns(row[i].Text), maxColumn))
		}
	}
	titles := make([]Text, len(heads))
	for i, head := range heads {
		if widths[i] > 0 {
			titles[i] = Faint.Of(inLowerCase(head.Title))
			widths[i] = max(widths[i], plain.Columns(titles[i].Text))
		}
	}
	if slices.ContainsFunc(titles, func(title Text) bool { return title.Text != "" }) {
		p.tableRow(heads, widths, titles)
	}
	for _, row := range rows {
		p.tableRow(heads, widths, row)
	}
}

func (p *Printer) tableRow(heads []Column, widths []int, row []Text) {
	cursor, start := 0, indent
	for i, cell := range row {
		if widths[i] == 0 {
			continue
		}
		at, size := start, plain.Columns(cell.Text)
		if heads[i].IsNumber {
			at += widths[i] - size
		}
		start += widths[i] + columnGap
		if cell.Text == "" {
			continue
		}
		if cursor > 0 && cursor+columnGap > at {
			p.newline()
			cursor = 0
		}
		lines := []string{cell.Text}
		if room := p.width - at; i == len(heads)-1 && room >= minProse && size > room {
			lines = plain.Wrap(cell.Text, room)
		}
		for n, line := range lines {
			if n > 0 {
				p.newline()
				cursor = 0
			}
			p.space(at - cursor)
			p.write(cell.Style, line)
		}
		cursor = at + size
	}
	p.newline()
}

func figure(n int) Text { return Plain.Of(strconv.Itoa(n)) }
