package markdown

import (
	"strings"

	"kernmap/engine/audit"
	"kernmap/present"
)

// Audit writes the totals, a table of the first rows, and what could not be read.
func Audit(r *audit.Result, rows int) string {
	var c comment
	c.write("**" + prose(present.AuditHeadline(r.Totals)) + "**")
	var topics []string
	for _, topic := range audit.Topics {
		if n := r.Totals.ByTopic[topic]; n > 0 {
			topics = append(topics, "- "+present.TopicName(topic)+": "+present.Grouped(n))
		}
	}
	if topics != nil {
		c.write(strings.Join(topics, "\n"))
	}
	c.paragraph(present.AuditRemarks(r)...)
	if len(r.Unread) > 0 {
		c.lines(present.UnreadHeading(r.Unread)+":\n\n", sectionRoom, len(r.Unread), "line", func(i int) string {
			line := present.UnreadLine(r.Unread[i])
			return "- " + code(line.Label) + ": " + prose(line.Text)
		})
	}
	if rows > 0 {
		c.write(present.RowRange(r, 0, rows) + ":")
		c.write(auditTable(r.Rows[:rows]))
	}
	return c.String()
}

// auditTable has as many rows as were asked for, since an audit is a report and need not fit in a comment.
func auditTable(rows []audit.Row) string {
	table, hasMark := present.AuditTable(rows)
	var lines []string
	for _, row := range table.Rows {
		lines = append(lines, tableLine(cells(row)))
	}
	if hasMark {
		lines = append(lines, "", prose(present.AuditLegend))
	}
	return tableHead(table.Columns) + strings.Join(lines, "\n")
}
