package present

import (
	"strconv"

	"kernmap/engine"
	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/launch"
	"kernmap/engine/answer/lookup"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/pass/lower"
	"kernmap/engine/predict/callable"
)

// The tables of the passes, and of the answers about one kernel.

// ValuesTable lists the preloaded values.
func ValuesTable(l *layout.Layout, values []callable.Value) Table {
	t := Table{Caption: "Every preloaded value", Columns: append([]Column{ValueColumn}, titled("Register", "Class", "Mask")...)}
	for _, value := range values {
		words, register := Normal, InRegister
		if value.Off != "" {
			words, register = Quiet, Quiet
		}
		name := words.Of(value.Name)
		if f := l.Field(value.FieldID); f != nil {
			name = Name(value.Name, f.Kind, f.ID)
		}
		cells := []Phrase{name, register.Of(value.Location), words.Of(value.Class), words.Of(value.MaskText())}
		t.Rows = append(t.Rows, TableRow{Cells: cells, Note: value.Remark()})
	}
	return t
}

// ArgumentsTable says where a callable function gets each argument, and leaves its result.
func ArgumentsTable(f *engine.Function) Table {
	t := Table{Caption: ArgumentsHeading, Columns: []Column{{Title: "Name"}, TypeColumn, {Title: "Where"}}}
	for _, a := range f.ArgumentsAndResult() {
		t.Rows = append(t.Rows, TableRow{Cells: []Phrase{Name(a.Name, layout.Explicit, ""), Quiet.Of(a.Type), InRegister.Of(a.Location)}, Note: a.Note})
	}
	return t
}

// LoweredTable says what each argument becomes, and how.
func LoweredTable(k *engine.Kernel) Table {
	t := Table{Columns: titled("Argument", "Becomes", "How")}
	for _, a := range k.Lowered.Arguments {
		name := Name(a.Name, layout.Explicit, a.FieldID)
		if a.Treatment == lower.Appended {
			name.Kind = layout.Hidden
		}
		t.add(name, Code.Of(a.Value), Normal.Of(a.Text))
	}
	return t
}

func bytesTable(caption string) Table {
	return Table{Caption: caption, Columns: []Column{OffsetColumn, FieldColumn, ValueColumn, {Title: "Bytes"}}}
}

// LaunchTable lists what a launch puts in the segment.
func LaunchTable(cells []launch.Cell) Table {
	t := bytesTable("What the launch writes")
	for _, cell := range cells {
		t.add(number(cell.Offset), Name(cell.Label, cell.Kind, cell.Field), Normal.Of(cell.Text), Quiet.Of(cell.Hex))
	}
	return t
}

// DumpCaption says how a dump was read.
func DumpCaption(dump *decode.Result) string {
	return diag.Count(dump.DumpSize, "byte") + ", read as " + dump.Format + "."
}

// DumpTable lists the values in a dump.
func DumpTable(dump *decode.Result) Table {
	t := bytesTable("Each field’s value in the dump")
	for _, v := range dump.Shown() {
		value := Normal.Of(v.Text)
		if v.Missing {
			value = Fault.Of("missing")
		}
		t.add(number(v.Offset), Name(v.Label, v.Kind, v.Field), value, Quiet.Of(v.Hex))
	}
	return t
}

// MatchesTable lists what a look-up found.
func MatchesTable(matches []lookup.Match) Table {
	t := Table{Columns: []Column{OffsetColumn, {"Hidden", true}, SizeColumn, FieldColumn, LoadedColumn, {Title: "At entry"}, TypeColumn}}
	for _, m := range matches {
		t.add(number(m.Offset), Name(relativeIfHidden(m.HiddenOffset), layout.Hidden, ""), number(m.Size), Name(m.Label, m.Kind, ""),
			InRegister.Of(m.LoadedInto), InRegister.Of(m.Preloaded), Quiet.Of(m.Type))
	}
	return t
}

// GainTable holds the measures of the best order against those of the present one.
func GainTable(r *engine.Reordering) Table {
	t := Table{Columns: []Column{{}, {SideTitles[engine.Old], true}, {SideTitles[engine.New], true}}}
	for _, measure := range r.Measures() {
		t.add(Normal.Of(measure.Name), number(measure.Before), number(measure.After))
	}
	return t
}

var argumentColumn = Column{Title: "Argument"}

// SteeringColumns head the arguments in their present order, each with its constraints and its new place.
var SteeringColumns = []Column{argumentColumn, {Title: "Pin"}, {Title: "Must preload"}, OffsetColumn, {"New", true}, {Title: "New SGPRs"}}

// OrderTable lists the arguments in their best order.
func OrderTable(r *engine.Reordering) Table {
	t := Table{Columns: []Column{OffsetColumn, {"Was", true}, argumentColumn, {Title: "SGPRs"}, {}, TypeColumn}}
	for _, a := range r.Arguments {
		t.add(number(a.Offset), Quiet.Of(strconv.Itoa(a.OldOffset)), Name(a.Label, layout.Explicit, ""),
			InRegister.Of(a.Location), Caution.Of(a.Remark()), Quiet.Of(a.Type))
	}
	return t
}

// MembersTable lists an aggregate's members, each with its distance from the start of that.
func MembersTable(f *layout.Field) Table {
	t := Table{Caption: "Members", Columns: []Column{{"At", true}, SizeColumn, {Title: "Member"}, TypeColumn}}
	for _, m := range f.Members {
		name, kind := Normal.Of(MemberPath(f, m.Name)), Quiet.Of(Brief(m.Type))
		if m.Padding {
			name, kind = Name(string(layout.Padding), layout.Padding, ""), Phrase{}
		} else if m.Bits > 0 {
			kind.Text += " : " + strconv.Itoa(m.Bits) + " from bit " + strconv.Itoa(m.BitOffset)
		}
		t.add(Normal.Of(Relative(m.Offset)), number(m.Size), name, kind)
	}
	return t
}
