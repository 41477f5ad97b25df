package templates

import (
	"context"
	"html"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"kernmap/present"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

// sheet is a kernel, or its two versions, in a file. All that a click can show is drawn ahead.
type sheet struct {
	inputs []*Input
	body   templ.Component
}

// allowance is how much of a sheet is drawn.
type allowance struct {
	// rowBytes is 0 for the maps of both widths.
	rowBytes, fields int
	// end is the offset at which those fields cut the maps short.
	end int
	// foldedRows counts down as folds are drawn.
	foldedRows int
}

type allowanceKey struct{}

func allowanceOf(ctx context.Context) *allowance {
	a, _ := ctx.Value(allowanceKey{}).(*allowance)
	return a
}

func isInFile(ctx context.Context) bool { return allowanceOf(ctx) != nil }

// fitted gives up the narrow map first, then the folded rows, and then the later fields.
func (s sheet) fitted(ctx context.Context, room int) string {
	const mostFields, mostRows, fewRows = 400, 600, 32
	a := allowance{fields: mostFields, foldedRows: mostRows}
	for {
		drawn := s.within(ctx, a)
		switch {
		case len(drawn) <= room || a.fields == 0 || ctx.Err() != nil:
			return drawn
		case a.rowBytes == 0:
			a.rowBytes = grid.Wide
		case a.foldedRows > fewRows:
			a.foldedRows /= 3
		default:
			a.fields = a.fields * 3 / 4
		}
	}
}

func (s sheet) within(ctx context.Context, a allowance) string {
	a.end = math.MaxInt
	for _, in := range s.inputs {
		in.RowBytes = a.rowBytes
		if k := in.Kernel; k != nil && len(k.Fields) > a.fields {
			a.end = min(a.end, k.Fields[a.fields].Offset/grid.Wide*grid.Wide)
		}
	}
	var notices []string
	if a.end < math.MaxInt {
		notices = append(notices, present.LeftOut("the map from offset "+strconv.Itoa(a.end)+" on"))
	}
	return draw(context.WithValue(ctx, allowanceKey{}, &a), templ.Join(fileNotices(notices), s.body))
}

// drawnRows gives all of a map's rows, unless a file has no room for them.
func drawnRows(ctx context.Context, m *grid.Map) []grid.Row {
	a := allowanceOf(ctx)
	if a == nil {
		return m.Rows
	}
	return m.Rows[:sort.Search(len(m.Rows), func(i int) bool { return m.Rows[i].Offset >= a.end })]
}

// unfolded gives a fold's rows, while a file has room for them.
func unfolded(ctx context.Context, m *grid.Map, row *grid.Row) []grid.Row {
	a := allowanceOf(ctx)
	if a == nil || a.foldedRows <= 0 {
		return nil
	}
	rows := m.Unfold(row)
	a.foldedRows -= len(rows)
	return rows
}

// selections gives the input once with each register, and each field that is drawn, selected.
func (in *Input) selections(ctx context.Context) (all []*Input) {
	add := func(id string) {
		selected := *in
		selected.Selection = []string{id}
		all = append(all, &selected)
	}
	for i := range in.Kernel.Fields {
		if f := &in.Kernel.Fields[i]; f.Offset < allowanceOf(ctx).end {
			add(f.ID)
		}
	}
	for _, register := range present.EntryRegisters(in.Kernel.Layout) {
		add(present.RegisterID(register.Name))
	}
	return all
}

// excerpt is some lines of a text, of which the first has the number start.
type excerpt struct {
	lines        []string
	start, total int
}

// excerptOf gives a kernel's whole text if that fits, and otherwise what fits from the kernel's own line on.
func excerptOf(in *Input, room int) excerpt {
	const longestLine, markup, heading = 400, len("<li></li>"), 400
	lines := strings.Split(strings.TrimRight(in.Document.Listing(in.Index), "\r\n"), "\n")
	from := func(start int) excerpt {
		e, left := excerpt{start: start, total: len(lines)}, room-heading
		for _, line := range lines[start-1:] {
			line = plain.Clip(strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", "    "), longestLine)
			left -= len(html.EscapeString(line)) + markup
			if left < 0 {
				break
			}
			e.lines = append(e.lines, line)
		}
		return e
	}
	if whole := from(1); len(whole.lines) == whole.total {
		return whole
	}
	line := in.Kernel.Span.Line
	if code := in.Kernel.Code; code != nil && len(code.Listing) > 0 {
		line = code.Listing[0].Line
	}
	return from(min(max(line-1, 1), len(lines)))
}
