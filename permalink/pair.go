package permalink

import "kernmap/engine"

// Pair finds the two sides of a comparison in one text. A unified diff and a comparison's link hold both.
// Any other link is the same on both sides, and any other text has no Sides here: it is itself each of them.
func Pair(text string) (state State, holdsBoth bool, err error) {
	if !IsLink(text) {
		texts, isDiff := engine.SplitPatch(text)
		if isDiff {
			state.Sides = []Side{{Text: texts[engine.Old]}, {Text: texts[engine.New]}}
		}
		return state, isDiff, nil
	}
	state, err = Parse(text)
	if err != nil || state.IsComparison() {
		return state, err == nil, err
	}
	state.Sides = append(state.Sides, state.Sides[0])
	return state, false, nil
}
