package preprocess

import (
	"fmt"
	"slices"
)

// This file words how the user supplies what is missing: with a flag, or for text that came without files, in a field of the page.

// HowToDefine completes "define it …" for a macro such as "N=4".
func (r *Result) HowToDefine(macro string) string {
	if r.HasFlags {
		return "with -D" + macro + ""
	}
	return "under Macros, as " + macro + ""
}

// HowToInstantiate completes "give template arguments …".
func (r *Result) HowToInstantiate() string {
	if r.HasFlags {
		return "with --template"
	}
	return "under Template arguments"
}

// HowToSupply is a sentence on how to bring in a declaration that is missing.
func (r *Result) HowToSupply() string {
	switch {
	case len(r.Unfollowed) == 0 && r.HasFlags:
		return "Include the header that defines it."
	case len(r.Unfollowed) == 0 && r.Header != "":
		return "Paste its definition above the code that uses it, or drop the file on the page together with its headers."
	case len(r.Unfollowed) == 0:
		return "Paste its definition above the code that uses it."
	}
	// A project names its own headers in quotes.
	first := r.Unfollowed[max(0, slices.IndexFunc(r.Unfollowed, func(u Unread) bool { return u.Quoted }))]
	others := ""
	if len(r.Unfollowed) > 1 {
		others = fmt.Sprintf(", and %d more are not read", len(r.Unfollowed)-1)
	}
	advice := "Drop the headers together with the file."
	if r.HasFlags {
		advice = "Name the folders of headers with -I, or give --compile-commands."
	}
	return fmt.Sprintf("The header %.200s (%s) %s%s. %s", first.Name, first.At.Where(), first.Why, others, advice)
}
