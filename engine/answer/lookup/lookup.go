// Package lookup answers "which field is this?" for an offset, a register, a name or a load.
package lookup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"kernmap/engine/answer/value"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// maxQuery bounds one line of a query.
const maxQuery = 1024

// Match is a field, or a member of one, that a query found.
type Match struct {
	Spot
	HiddenOffset *int `json:"hidden_offset,omitempty"`
	// Preloaded spells the SGPRs that hold it at entry, and LoadedInto those that the query's load puts it in.
	Preloaded  string `json:"preloaded_in,omitempty"`
	LoadedInto string `json:"loaded_into,omitempty"`
}

func (m Match) isFiller() bool { return m.Kind == layout.Padding || m.Kind == layout.Reserved }

// Result is the answer to a query.
type Result struct {
	Name    string  `json:"name"`
	Summary string  `json:"summary"`
	Matches []Match `json:"matches"`
	// Lines has each line's own answer, where the query has several.
	Lines []Line `json:"lines,omitempty"`
	// Registers lists what the queried registers hold besides preloaded fields.
	Registers []layout.Register  `json:"registers,omitempty"`
	Notes     []*diag.Diagnostic `json:"notes,omitempty"`
	// Only is a copy of the field that was found, where there is just one.
	Only *layout.Field `json:"-"`

	// searched is set only during Find, so that the results for a whole library keep no layouts.
	searched *layout.Layout
	// holding says what the registers that were looked up hold, without a full stop.
	holding string
}

// Fields lists the IDs of the fields that were found, each once.
func (r *Result) Fields() []string {
	ids := make([]string, len(r.Matches))
	for i, match := range r.Matches {
		ids[i] = match.Field
	}
	return slices.Compact(ids)
}

const formsHint = "Give an offset (0x1c), a hidden offset (+64), a register (s9), a name, or instructions."

// findOne answers a query that is neither an instruction nor several lines.
func findOne(l *layout.Layout, query string) (*Result, error) {
	if len(query) > maxQuery {
		return nil, diag.Errorf(diag.TooLarge, "the query is longer than %d characters", maxQuery).Try(formsHint)
	}
	// paste.Clean would take "+64" for a line of a diff.
	query = strings.TrimFunc(query, func(r rune) bool { return unicode.IsSpace(r) || r == '`' })
	r := &Result{Name: l.Name, Matches: []Match{}, searched: l}
	var err error
	lower := strings.ToLower(query)
	base, distance, isSum := strings.Cut(lower, "+")
	base = strings.TrimSpace(base)
	offset, isOffset := parseOffset(lower)
	registers, isRegister := parseRegisters(base)
	if isSum {
		offset, isOffset = parseOffset(distance)
	}
	switch {
	case query == "":
		err = diag.Errorf(diag.BadQuery, "the query is empty").Try(formsHint)
	case strings.Contains(lower, "_load_") && strings.Contains(lower, ","):
		err = r.findLoad(lower)
	case isOffset && isSum && base == "":
		err = r.findHiddenOffset(offset)
	case isOffset && isSum && isRegister:
		err = cmp.Or(r.checkBase(registers, offset), r.findOffset(offset))
	case isOffset && (!isSum || base == "kernarg"):
		err = r.findOffset(offset)
	case isRegister && !isSum:
		err = r.findRegisterOrName(registers, query)
	default:
		err = r.findName(query)
	}
	return r.finish(err)
}

// finish ends a search.
func (r *Result) finish(err error) (*Result, error) {
	l := r.searched
	if err != nil {
		return nil, err
	}
	if ids := r.Fields(); len(ids) == 1 && l.Field(ids[0]) != nil {
		r.Only = new(*l.Field(ids[0]))
	}
	r.searched = nil
	return r, nil
}

func parseOffset(text string) (int, bool) {
	n, ok := value.Integer(strings.TrimSpace(text))
	if !ok || n.Sign() < 0 || n.BitLen() > 48 {
		return 0, false
	}
	return int(n.Int64()), true
}

func notFound(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.NoSuchField, format, args...)
}

func (r *Result) add(place Place) {
	l, field := r.searched, place.Field
	match := Match{Spot: place.Spot(), HiddenOffset: field.HiddenOffset}
	if field.Kind == layout.Reserved && field.Name != "" {
		match.Label = "the unused slot of " + field.Name
	}
	_, match.Preloaded = l.Locate(match.Offset, match.Size)
	r.Matches = append(r.Matches, match)
}

// addBytes adds all that has a byte from start up to end.
func (r *Result) addBytes(start, end int) {
	for _, place := range Leaves(r.searched, start, end) {
		r.add(place)
	}
}

// listed names the matches in a phrase: "a, b and c".
func listed(matches []Match) string {
	labels := make([]string, len(matches))
	for i, match := range matches {
		labels[i] = match.Label
	}
	return phrase(labels)
}

func phrase(parts []string) string {
	const most = 8
	if len(parts) > most {
		parts = append(parts[:most-1:most-1], fmt.Sprintf("%d more", len(parts)-most+1))
	}
	return diag.List(parts, "and")
}

func (r *Result) findOffset(offset int) error {
	r.addBytes(offset, offset+1)
	if len(r.Matches) == 0 {
		return notFound("offset %d (%#x) is past the end of the segment, which has %s", offset, offset, diag.Count(r.searched.Segment.Size, "byte")).
			Try("Check that the code and the signature are of the same kernel and build.")
	}
	where, s := fmt.Sprintf("%#x", offset), r.searched.Segment
	if s.HiddenSize > 0 && offset >= s.HiddenBase {
		where += fmt.Sprintf(", hidden +%d", offset-s.HiddenBase)
	}
	inside := ""
	if first := r.Matches[0]; len(r.Matches) == 1 && first.Offset < offset && !first.isFiller() {
		inside = fmt.Sprintf("byte %d of ", offset-first.Offset)
	}
	r.Summary = fmt.Sprintf("Offset %d (%s) is %s%s.", offset, where, inside, listed(r.Matches))
	return nil
}

func (r *Result) findHiddenOffset(distance int) error {
	s := r.searched.Segment
	if s.HiddenSize == 0 {
		return notFound("+%d counts from the hidden block, and this kernel has none", distance).Try("For an offset in the segment, leave the + out.")
	}
	if err := r.findOffset(s.HiddenBase + distance); err != nil {
		return notFound("+%d is past the end of the hidden block, which has %s", distance, diag.Count(s.HiddenSize, "byte")).
			Try("For an offset in the segment, leave the + out.")
	}
	return nil
}

func (r *Result) findName(name string) error {
	names := NamesOf(r.searched)
	places := names.Exact(name)
	if places == nil {
		places = names.containing(name)
	}
	for _, place := range places {
		r.add(place)
	}
	if places == nil {
		return r.findUnlisted(name)
	}
	r.Summary = fmt.Sprintf("%d names match: %s.", len(places), listed(r.Matches))
	if match := r.Matches[0]; len(places) == 1 {
		r.Summary = fmt.Sprintf("%s is at offset %d (%#x)", match.Label, match.Offset, match.Offset)
		if match.HiddenOffset != nil {
			r.Summary += fmt.Sprintf(", hidden +%d", *match.HiddenOffset)
		}
		if match.Preloaded != "" {
			r.Summary += ", and in " + match.Preloaded + " at entry"
		}
		r.Summary += "."
	}
	return nil
}

// findUnlisted tries the hidden slots that are switched off, and the registers' names.
func (r *Result) findUnlisted(name string) error {
	for _, field := range r.searched.OfKind(layout.Reserved) {
		if field.Name != "" && (name == field.Name || name == "hidden_"+field.Name) {
			r.add(Place{Field: field})
			r.Summary = field.Placement.Text
			return nil
		}
	}
	var parts []string
	for _, register := range entryRegisters(r.searched) {
		if strings.Contains(register.Name, strings.ToLower(name)) {
			r.Registers, parts = append(r.Registers, register), append(parts, register.Name+" is in "+register.String())
		}
	}
	if parts == nil {
		return notFound("nothing in this kernel is named %.60q", name).Try(formsHint)
	}
	r.Summary = "At entry " + phrase(parts) + "."
	return nil
}
