// Package sheet writes CSV for spreadsheets.
package sheet

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"kernmap/engine/audit"
	"kernmap/present"
	"kernmap/templates/plain"
)

// Audit writes a line for each kernel and GPU, under the names that the JSON has.
func Audit(w io.Writer, kernels []*audit.Kernel) error {
	out := csv.NewWriter(w)
	// A failure stays in the writer, and Error reports it.
	_ = out.Write([]string{
		"file", "name", "function", "cpu", "size", "padding_bytes", "user_sgpr_count", "arguments", "preloaded_arguments",
		"reorder_saves", "unread_bytes", "code_read", "findings", "caveats",
	})
	cells := map[*audit.Profile][]string{}
	for _, k := range kernels {
		if cells[k.Profile] == nil {
			cells[k.Profile] = profileCells(k.Profile)
		}
		_ = out.Write(append([]string{text(k.File), text(k.Symbol), text(k.Function), text(k.CPU)}, cells[k.Profile]...))
	}
	out.Flush()
	return out.Error()
}

func profileCells(p *audit.Profile) []string {
	number, sgprs := strconv.Itoa, ""
	if p.UserSGPRs != nil {
		sgprs = number(*p.UserSGPRs)
	}
	var codes []string
	for i := range p.Findings {
		codes = append(codes, string(p.Findings[i].Code))
	}
	slices.Sort(codes)
	caveats := slices.DeleteFunc(present.Chips(p), func(c present.Chip) bool { return c.Topic != audit.Warned && c.Topic != audit.InDoubt })
	return []string{
		number(p.Size), number(p.PaddingBytes), sgprs, number(p.Arguments), number(p.Preloaded), number(p.Saving), number(p.UnreadBytes),
		string(p.Code), strings.Join(slices.Compact(codes), " "), present.ChipTexts(caveats),
	}
}

// text puts an apostrophe before what a spreadsheet would take for a formula, a number or a truth value.
func text(cell string) string {
	cell = plain.Safe(cell)
	// Where the separator is a semicolon, what follows one starts a cell.
	for _, sign := range []string{"=", "+", "-", "@"} {
		cell = strings.ReplaceAll(cell, ";"+sign, ";'"+sign)
	}
	start := strings.TrimSpace(cell)
	isTruth := strings.EqualFold(start, "true") || strings.EqualFold(start, "false")
	if isTruth || strings.IndexFunc(start, startsValue) == 0 {
		return "'" + cell
	}
	return cell
}

func startsValue(r rune) bool {
	return unicode.IsDigit(r) || strings.ContainsRune("=+-@＝＋－＠", r)
}
