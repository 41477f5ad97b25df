package templates

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/present"
)

// LibraryKernelPath opens one kernel of a library in Explore.
const LibraryKernelPath = LibrarySection + "/kernel"

const (
	// libraryRows is how many are drawn at once, so that a library's size costs the browser nothing.
	libraryRows = 50
	// maxUnread is how many of the things that could not be read are named.
	maxUnread = 100
	// A bar shows barBytes, each barScale pixels wide.
	barBytes, barScale = 160, 1.5
)

// OpenLibrary is a library that the server holds.
type OpenLibrary struct {
	*audit.Library
	// ID is empty for the one that the server was started on.
	ID     string
	Totals audit.Totals
}

// Library is the view of the Library page. Its Result is nil until a library is on show.
type Library struct {
	Page
	Held   OpenLibrary
	Result *audit.Result
	// byTopic counts the kernels that each topic's button would keep.
	byTopic map[audit.Topic]int
	// start and end bound the rows on show.
	start, end int
	// Opened is the link of the kernel that was just chosen, on a static site.
	Opened string
	Error  *diag.Diagnostic
}

// Show answers the query in a form's fields. It ignores a value that does not exist.
func (v *Library) Show(held OpenLibrary, fields url.Values) {
	q := audit.Query{Search: fields.Get("search"), Reverse: fields.Get("reverse") != "", Unfolded: fields.Get("unfold") != ""}
	if cpu := fields.Get("cpu"); slices.Contains(held.Totals.GPUs, cpu) {
		q.CPU = cpu
	}
	if order := audit.Order(fields.Get("sort")); slices.Contains(audit.Orders, order) {
		q.Order = order
	}
	v.Held, v.Title, v.Result = held, held.Title(), held.Ask(q)
	v.byTopic = v.Result.Totals.ByTopic
	if topic := audit.Topic(fields.Get("only")); slices.Contains(audit.Topics, topic) {
		q.Only = []audit.Topic{topic}
		v.Result = held.Ask(q)
	}
	if from, _ := strconv.Atoi(fields.Get("from")); from > 0 && from < len(v.Result.Rows) {
		v.start = from
	}
	v.end = min(v.start+libraryRows, len(v.Result.Rows))
}

// Fields gives the fields that lead to what is on show.
func (v *Library) Fields() url.Values {
	q, fields := v.Result.Query, url.Values{}
	set := func(name, value string, isSet bool) {
		if isSet && value != "" {
			fields.Set(name, value)
		}
	}
	set("library", v.Held.ID, true)
	set("search", q.Search, true)
	set("cpu", q.CPU, true)
	set("only", audit.Spell(q.Only), true)
	set("sort", string(q.Order), q.Order != audit.ByWorth)
	set("reverse", "1", q.Reverse)
	set("unfold", "1", q.Unfolded)
	set("from", strconv.Itoa(v.start), v.start > 0)
	return fields
}

// toggling is the button that keeps only a topic, or else all again.
func (v *Library) toggling(topic audit.Topic) string {
	if v.keepsOnly(topic) {
		topic = ""
	}
	return "from=&only=" + string(topic)
}

func (v *Library) keepsOnly(topic audit.Topic) bool {
	return slices.Contains(v.Result.Query.Only, topic)
}

// sorting is the button that sorts in an order, or turns it round.
func (v *Library) sorting(order audit.Order) string {
	button := "from=&sort=" + string(order) + "&reverse="
	if q := v.Result.Query; q.Order == order && !q.Reverse {
		return button + "1"
	}
	return button
}

// direction is the aria-sort of a column.
func (v *Library) direction(order audit.Order) string {
	q := v.Result.Query
	switch rises := order == audit.ByName || order == audit.ByGPU; {
	case q.Order != order:
		return "none"
	case rises != q.Reverse:
		return "ascending"
	}
	return "descending"
}

func (v *Library) kernelURL(row audit.Row) string {
	return v.URL(LibraryKernelPath + "?" + url.Values{"library": {v.Held.ID}, "open": {strconv.Itoa(row.Index)}}.Encode())
}

// unfolding is the button that shows a row's instances.
func unfolding(row audit.Row) string {
	return url.Values{"search": {row.Template + "<"}, "unfold": {"1"}, "from": {""}}.Encode()
}

// nameParts cuts a name into its namespace, the function's own name, and its template arguments.
func nameParts(name string) (before, own, after string) {
	end := strings.IndexByte(name+"<", '<')
	start := strings.LastIndexByte(name[:end], ':') + 1
	return name[:start], name[start:end], name[end:]
}

// box is a rectangle of a row's bar.
type box struct{ class, x, width string }

func pixels(bytes float64) string { return strconv.FormatFloat(bytes*barScale, 'f', -1, 32) }

// barOf draws the fields, with the bytes of suspect reads over them.
func barOf(p *audit.Profile) (boxes []box) {
	const gap = 0.5
	add := func(class string, start, end int) {
		start, end = max(start, 0), min(end, barBytes)
		if start < end {
			boxes = append(boxes, box{class, pixels(float64(start)), pixels(float64(end-start) - gap)})
		}
	}
	for _, span := range p.Spans {
		class := string(span.Kind)
		if span.Unread && span.Kind != layout.Padding {
			class += " unread"
		}
		add(class, span.Offset, span.Offset+span.Size)
	}
	for i := range p.Findings {
		add("conflict", p.Findings[i].Start, p.Findings[i].End)
	}
	return boxes
}

var barLegend = [...]struct{ class, label string }{
	{"explicit", "explicit"}, {"padding", "padding"}, {"hidden", "hidden"}, {"explicit unread", "never read"}, {"conflict", "suspect read"},
}

func libraryRemarks(v *Library) []string {
	remarks := present.AuditRemarks(v.Result)
	if slices.ContainsFunc(v.Result.Rows[v.start:v.end], func(row audit.Row) bool { return present.AuditRowOf(row).HasMark() }) {
		return append([]string{present.AuditLegend}, remarks...)
	}
	return remarks
}
