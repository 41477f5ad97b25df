package present

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// What is said of the kernels of a whole library.

// Grouped spells a count with commas: "88,137".
func Grouped(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// GroupedCount is diag.Count for a number that may be large.
func GroupedCount(n int, noun string) string { return Grouped(n) + " " + diag.Noun(n, noun) }

// Total is a figure that heads an audit.
type Total struct {
	Value, Unit string
	IsPadding   bool
}

// AuditTotals gives the figures. Findings are counted only where some machine code was read.
func AuditTotals(t audit.Totals) []Total {
	count := func(n int, noun, more string) Total { return Total{Value: Grouped(n), Unit: diag.Noun(n, noun) + more} }
	padding := count(t.PaddingBytes, "byte", " of padding")
	padding.IsPadding = true
	totals := []Total{count(t.Kernels, "kernel", ""), count(len(t.GPUs), "GPU", ""), count(t.Files, "file", ""), padding}
	if t.CodeRead > 0 {
		totals = append(totals, count(t.WithFindings, "kernel", " with findings"))
	}
	return totals
}

// AuditHeadline is the figures on one line.
func AuditHeadline(t audit.Totals) string {
	var parts []string
	for _, total := range AuditTotals(t) {
		parts = append(parts, total.Value+" "+total.Unit)
	}
	return strings.Join(parts, Separator)
}

// AuditRemarks says what the totals leave out.
func AuditRemarks(r *audit.Result) (remarks []string) {
	if n := r.Totals.Kernels - r.Totals.CodeRead; n > 0 {
		remarks = append(remarks, "There is no machine code to check for "+GroupedCount(n, "kernel")+".")
	}
	if r.FilteredOut > 0 {
		remarks = append(remarks, "The filter leaves out "+GroupedCount(r.FilteredOut, "kernel")+".")
	}
	if r.Skipped > 0 {
		remarks = append(remarks, "Skipped "+GroupedCount(r.Skipped, "file")+" without kernels.")
	}
	return remarks
}

// UnreadHeading counts what could not be read, of which there must be something.
func UnreadHeading(unread []audit.Unread) string {
	kernels, files := 0, map[string]bool{}
	for _, u := range unread {
		if u.Kernel == "" {
			files[u.File] = true
		} else {
			kernels++
		}
	}
	var parts []string
	if len(files) > 0 {
		parts = append(parts, "all or part of "+GroupedCount(len(files), "file"))
	}
	if kernels > 0 {
		parts = append(parts, GroupedCount(kernels, "kernel"))
	}
	return "Could not read " + diag.List(parts, "and")
}

// UnreadLine gives the place and the cause.
func UnreadLine(u audit.Unread) Line {
	if u.Kernel == "" {
		return Line{u.File, u.Error.Error()}
	}
	return Line{u.File, Brief(u.Kernel) + ": " + u.Error.Error()}
}

// TopicName heads the kernels under a topic.
func TopicName(topic audit.Topic) string {
	return map[audit.Topic]string{
		audit.BadRead: "Suspect reads", audit.Warned: "Warnings", audit.NeverRead: "Arguments never read",
		audit.HiddenUnread: "Hidden block never read", audit.Reorder: "A better order exists", audit.InDoubt: "Not certain",
	}[topic]
}

// OrderName says how rows are sorted: "most padding first".
func OrderName(q audit.Query) string {
	name := map[audit.Order]string{
		audit.ByWorth: "most worth a look", audit.BySize: "largest", audit.ByPadding: "most padding",
		audit.BySGPRs: "most user SGPRs", audit.ByPreloaded: "most preloaded", audit.BySaving: "largest saving",
	}[q.Order]
	switch {
	case name != "" && q.Reverse:
		return name + " last"
	case name != "":
		return name + " first"
	}
	name = "by " + strings.Replace(string(q.Order), string(audit.ByGPU), "GPU", 1)
	if q.Reverse {
		return name + ", backwards"
	}
	return name
}

// RowRange says which rows are on show, from index start up to end.
func RowRange(r *audit.Result, start, end int) string {
	if start == end {
		return "No kernel to show"
	}
	return "Rows " + Grouped(start+1) + " to " + Grouped(end) + " of " + Grouped(len(r.Rows)) + ", " + OrderName(r.Query)
}

// AuditColumn heads a column of figures.
type AuditColumn struct {
	Title string
	Order audit.Order
}

// AuditColumns heads an AuditRow's Figures.
var AuditColumns = [...]AuditColumn{
	{"Bytes", audit.BySize}, {"Padding", audit.ByPadding}, {"User SGPRs", audit.BySGPRs},
	{"Preloaded", audit.ByPreloaded}, {"Saving", audit.BySaving},
}

// FindingsColumn heads an AuditRow's Chips.
var FindingsColumn = Column{Title: "Findings"}

// AuditTable gives each row one line. hasMark says that it needs the AuditLegend.
func AuditTable(rows []audit.Row) (t Table, hasMark bool) {
	t.Columns = []Column{KernelColumn, {Title: "File"}, GPUColumn}
	for _, column := range AuditColumns {
		t.Columns = append(t.Columns, Column{column.Title, true})
	}
	t.Columns = append(t.Columns, FindingsColumn)
	for _, each := range rows {
		row := AuditRowOf(each)
		cells := []Phrase{{Text: row.Name, Tone: Code, Aside: row.Folded}, Code.Of(row.Place), Normal.Of(row.GPU)}
		for _, figure := range row.Figures {
			cells = append(cells, Normal.Of(figure))
		}
		t.add(append(cells, Normal.Of(ChipTexts(row.Chips)))...)
		hasMark = hasMark || row.HasMark()
	}
	return t, hasMark
}

// AuditLegend explains the marks on figures.
const AuditLegend = "A figure with ~ is estimated or assumed, and one with ? is undetermined."

// Chip is a few words on a kernel, and the sentences behind them.
type Chip struct {
	Topic        audit.Topic
	Text, Detail string
}

// AuditRow is what is said of a row.
type AuditRow struct {
	// Name leaves out the template arguments where they differ, and Folded then counts the instances.
	Name, Folded string
	// Place is the file, with the line if it has one.
	Place, GPU string
	Figures    [len(AuditColumns)]string
	Chips      []Chip
}

// AuditRowOf words a row.
func AuditRowOf(row audit.Row) AuditRow {
	r := AuditRow{Name: row.Function, Place: row.File, GPU: row.CPU, Chips: Chips(row.Profile)}
	if n := row.Instances(); n > 1 {
		r.Name, r.Folded = row.Template+"<…>", "×"+Grouped(n)
	} else if row.Line > 0 {
		r.Place += ":" + strconv.Itoa(row.Line)
	}
	if gpus := row.GPUs(); len(gpus) > 1 {
		r.GPU = diag.Count(len(gpus), "GPU")
	}
	arguments, registers := mark(row.Profile, layout.TopicArguments), mark(row.Profile, layout.TopicRegisters)
	if registers == "" && row.Assumption != "" {
		registers = "~"
	}
	sgprs, preloaded, saving := "?", "?", ""
	if row.UserSGPRs != nil {
		sgprs, preloaded = registers+strconv.Itoa(*row.UserSGPRs), "none"
	}
	if row.Preloaded > 0 {
		preloaded = registers + strconv.Itoa(row.Preloaded) + " of " + strconv.Itoa(row.Arguments)
	}
	if row.Saving > 0 {
		saving = arguments + strconv.Itoa(row.Saving)
	}
	size := mark(row.Profile, layout.TopicHidden) + strconv.Itoa(row.Size)
	r.Figures = [...]string{size, arguments + strconv.Itoa(row.PaddingBytes), sgprs, preloaded, saving}
	return r
}

// HasMark reports whether the row needs the AuditLegend.
func (r AuditRow) HasMark() bool { return strings.ContainsAny(strings.Join(r.Figures[:], ""), "~?") }

func mark(p *audit.Profile, topic layout.Topic) string {
	sign := ""
	for _, doubt := range p.Doubts {
		if doubt.Topic == topic && doubt.Certainty == layout.Undetermined {
			return "?"
		} else if doubt.Topic == topic {
			sign = "~"
		}
	}
	return sign
}

// Chips words a kernel's findings, warnings and doubts, the gravest first.
func Chips(p *audit.Profile) []Chip {
	const mostSentences = 8
	var chips []Chip
	var counts []int
	add := func(topic audit.Topic, text, detail string) {
		at := slices.IndexFunc(chips, func(c Chip) bool { return c.Topic == topic && c.Text == text })
		if at < 0 {
			chips, counts = append(chips, Chip{topic, text, detail}), append(counts, 1)
			return
		}
		counts[at]++
		if counts[at] <= mostSentences {
			chips[at].Detail += " " + detail
		}
	}
	for i := range p.Findings {
		finding := &p.Findings[i]
		add(audit.TopicOf(finding), findingName(finding), FaultText(finding))
	}
	for i := range chips {
		if chips[i].Topic == audit.NeverRead {
			chips[i].Text = diag.Count(counts[i], chips[i].Text) + " " + neverRead
		}
	}
	for _, warning := range p.Warnings {
		add(audit.Warned, "warning: "+strings.ReplaceAll(string(warning.Code), "_", " "), warning.Prose().Sentence().Text)
	}
	for _, doubt := range p.Doubts {
		// The marks on the figures say what is estimated.
		if doubt.Certainty == layout.Estimated {
			add(audit.InDoubt, string(doubt.Certainty), doubt.Cause)
		} else if audit.Bears(doubt) {
			add(audit.InDoubt, DoubtName(doubt), doubt.Cause)
		}
	}
	if p.Assumption != "" {
		add(audit.InDoubt, "options assumed", p.Assumption)
	}
	if p.Code == audit.PartOfCode {
		add(audit.InDoubt, strings.ToLower(EscapeName), "The pointer escapes, so the kernel may read more than was seen.")
	}
	slices.SortStableFunc(chips, func(a, b Chip) int { return slices.Index(audit.Topics, a.Topic) - slices.Index(audit.Topics, b.Topic) })
	return chips
}

// findingName is only a noun for the findings that are counted.
func findingName(finding *layout.Finding) string {
	switch finding.Code {
	case layout.FindingArgumentUnread:
		return "arg"
	case layout.FindingPreloadUnread:
		return "preload"
	case layout.FindingHiddenUnread:
		return "hidden " + neverRead
	}
	return strings.ToLower(FaultName(finding))
}

// ChipTexts joins the chips' few words.
func ChipTexts(chips []Chip) string {
	texts := make([]string, len(chips))
	for i, chip := range chips {
		texts[i] = chip.Text
	}
	return strings.Join(texts, ", ")
}
