package permalink

import (
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/target"
)

// The keys that hold the defaults in force when the link was made.
const (
	defaultCPU  = "default-cpu"
	defaultLLVM = "default-llvm"
	defaultOS   = "default-os"
)

// writePayload writes a line with the view, and for each side a line with its
// options, a line with the length of its text, and the text.
func (s State) writePayload(w io.Writer) {
	_, _ = fmt.Fprintf(w, "%s\n", s.View.Encode())
	for _, side := range s.Sides {
		query := side.Options.Query()
		defaults := side.Options.Defaults.Resolved()
		query.Set(defaultCPU, defaults.CPU)
		query.Set(defaultLLVM, strconv.Itoa(defaults.LLVM))
		query.Set(defaultOS, defaults.OS)
		_, _ = fmt.Fprintf(w, "%s\n%d\n", query.Encode(), len(side.Text))
		_, _ = io.WriteString(w, side.Text)
	}
}

func readPayload(payload string) (State, error) {
	line, rest, _ := strings.Cut(payload, "\n")
	view, err := url.ParseQuery(line)
	if err != nil {
		return State{}, damaged()
	}
	state := State{View: view}
	for rest != "" && len(state.Sides) < 2 {
		var side Side
		side, rest, err = readSide(rest)
		if err != nil {
			return State{}, err
		}
		state.Sides = append(state.Sides, side)
	}
	if rest != "" || len(state.Sides) == 0 {
		return State{}, damaged()
	}
	return state, nil
}

func readSide(payload string) (side Side, rest string, err error) {
	queryLine, rest, _ := strings.Cut(payload, "\n")
	lengthLine, rest, ended := strings.Cut(rest, "\n")
	query, queryErr := url.ParseQuery(queryLine)
	length, lengthErr := strconv.Atoi(lengthLine)
	hasHead := ended && queryErr == nil && lengthErr == nil
	if !hasHead || length < 0 || length > len(rest) {
		return Side{}, "", damaged()
	}
	options, err := readOptions(query)
	return Side{Text: rest[:length], Options: options}, rest[length:], err
}

// readOptions refuses whatever it does not know, since ignoring an option would show another answer.
func readOptions(query url.Values) (engine.Options, error) {
	options, err := engine.ParseOptions(query)
	if err != nil {
		return options, newer(diag.From(err).Message)
	}
	defaults := &options.Defaults
	defaults.CPU, defaults.OS = query.Get(defaultCPU), query.Get(defaultOS)
	defaults.LLVM, _ = strconv.Atoi(query.Get(defaultLLVM))
	if *defaults != defaults.Resolved() {
		return options, damaged()
	}
	_, knownRelease := target.FindRelease(defaults.LLVM)
	if _, knownOS := target.FindOS(defaults.OS); !knownRelease || !knownOS {
		return options, newer(fmt.Sprintf("it is for LLVM %d on %q", defaults.LLVM, defaults.OS))
	}
	for _, option := range engine.AllOptions() {
		query.Del(option.Name)
	}
	query.Del(engine.BuiltKey)
	for key := range query {
		if key != defaultCPU && key != defaultLLVM && key != defaultOS {
			return options, newer(fmt.Sprintf("it sets the option %.40q", key))
		}
	}
	return options, nil
}

func damaged() error {
	return diag.Errorf(Damaged, "the link is cut short or damaged").
		Try("Copy the whole link again, or ask its sender for a layout-only or short link.")
}

func newer(how string) error {
	return diag.Errorf(Newer, "the link was made by a newer kernmap: %s", how).
		Try("Open it on the server that made it, or update kernmap.")
}
