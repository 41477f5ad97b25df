package terminal

import (
	"strings"

	"kernmap/engine/audit"
	"kernmap/present"
	"kernmap/templates/plain"
)

// maxUnread is how many of the things that could not be read are named.
const maxUnread = 10

// Audit writes the totals, what could not be read, and the first rows.
func (p *Printer) Audit(r *audit.Result, rows int) {
	p.Line(Bold.Of(present.AuditHeadline(r.Totals)))
	var topics [][]Text
	for _, topic := range audit.Topics {
		if n := r.Totals.ByTopic[topic]; n > 0 {
			topics = append(topics, []Text{Plain.Of(present.Grouped(n)), topicStyle(topic).Of(present.TopicName(topic)), Faint.Of("--only " + string(topic))})
		}
	}
	p.Table([]Column{{IsNumber: true}, {}, {}}, topics)
	if remarks := present.AuditRemarks(r); remarks != nil {
		p.Paragraph(Faint.Of(strings.Join(remarks, " ")))
	}
	if rows > 0 {
		p.Heading(present.RowRange(r, 0, rows))
		p.auditRows(r.Rows[:rows])
	}
	if len(r.Unread) == 0 {
		return
	}
	p.Heading(present.UnreadHeading(r.Unread))
	for _, unread := range r.Unread[:min(len(r.Unread), maxUnread)] {
		line := present.UnreadLine(unread)
		p.Paragraph(Plain.Of(line.Label + ": " + line.Text))
	}
	if more := len(r.Unread) - maxUnread; more > 0 {
		p.Paragraph(Faint.Sprintf("--json lists the other %d.", more))
	}
}

func topicStyle(topic audit.Topic) Style {
	return map[audit.Topic]Style{audit.BadRead: Bad, audit.Warned: Caution}[topic]
}

// auditRows gives each row its figures and name, and under the name its file and findings: names and paths are too long for columns.
func (p *Printer) auditRows(rows []audit.Row) {
	const maxName = 160
	var heads []Column
	for _, column := range present.AuditColumns {
		heads = append(heads, Column{Title: column.Title, IsNumber: true})
	}
	heads = append(heads, present.GPUColumn, present.KernelColumn)
	var table [][]Text
	under := func(text Text) { table = append(table, append(make([]Text, len(heads)-1), text)) }
	hasMark := false
	for _, each := range rows {
		row := present.AuditRowOf(each)
		var cells []Text
		for _, figure := range row.Figures {
			cells = append(cells, Plain.Of(figure))
		}
		table = append(table, append(cells, Plain.Of(row.GPU), Bold.Of(strings.TrimSpace(plain.Clip(row.Name, maxName)+" "+row.Folded))))
		under(Faint.Of(row.Place))
		if len(row.Chips) > 0 {
			under(topicStyle(row.Chips[0].Topic).Of(present.ChipTexts(row.Chips)))
		}
		hasMark = hasMark || row.HasMark()
	}
	p.Table(heads, table)
	if hasMark {
		p.Paragraph(Faint.Of(present.AuditLegend))
	}
}
