package templates

import (
	"slices"
	"strings"

	"kernmap/engine/pass/steps"
)

// stepIDs lists each step's field, so that the script can step on before the server has answered.
func stepIDs(list []steps.Step) string {
	ids := make([]string, len(list))
	for i := range list {
		ids[i] = list[i].Field.ID
	}
	return strings.Join(ids, " ")
}

// comesLater reports whether the step-through has yet to reach an offset.
func (in *Input) comesLater(offset int) bool { return in.Step != nil && offset >= in.Step.End }

// stillPreloading reports whether the step-through has yet to find where preloading stops.
func (in *Input) stillPreloading() bool {
	return in.Step != nil && in.Step.Field.Preloaded() && len(in.Step.Field.SGPRs) > 0
}

// fillsLater reports whether the step-through has yet to reach an SGPR.
func (in *Input) fillsLater(sgpr int) bool {
	return in.stillPreloading() && sgpr > slices.Max(in.Step.Field.SGPRs)
}
