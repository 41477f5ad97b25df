package target

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Input is a set of the special values that a function can declare it does
// without, each by an "amdgpu-no-" attribute.
type Input uint32

// The inputs, in the order of inputNames.
const (
	DispatchPtr Input = 1 << iota
	QueuePtr
	DispatchID
	ImplicitArgPtr
	FlatScratchInit
	WorkgroupIDX
	WorkgroupIDY
	WorkgroupIDZ
	ClusterIDX
	ClusterIDY
	ClusterIDZ
	WorkItemIDX
	WorkItemIDY
	WorkItemIDZ
	LDSKernelID
	HostcallPtr
	MultigridSyncArg
	HeapPtr
	DefaultQueue
	CompletionAction

	AllInputs = CompletionAction<<1 - 1
)

const attributePrefix = "amdgpu-no-"

var inputNames = []string{
	"dispatch-ptr", "queue-ptr", "dispatch-id", "implicitarg-ptr", "flat-scratch-init",
	"workgroup-id-x", "workgroup-id-y", "workgroup-id-z", "cluster-id-x", "cluster-id-y", "cluster-id-z",
	"workitem-id-x", "workitem-id-y", "workitem-id-z", "lds-kernel-id",
	"hostcall-ptr", "multigrid-sync-arg", "heap-ptr", "default-queue", "completion-action",
}

// InputForAttribute gives the input that an attribute switches off, or 0.
func InputForAttribute(attribute string) Input {
	if name, ok := strings.CutPrefix(attribute, attributePrefix); ok {
		if i := slices.Index(inputNames, name); i >= 0 {
			return 1 << i
		}
	}
	return 0
}

// Attribute names the attribute that switches a single input off.
func (in Input) Attribute() string {
	return attributePrefix + inputNames[bits.TrailingZeros32(uint32(in))]
}

// Has reports whether the set holds all of other.
func (in Input) Has(other Input) bool { return in&other == other }

// Each yields the set's inputs one at a time.
func (in Input) Each() iter.Seq[Input] {
	return func(yield func(Input) bool) {
		for rest := in; rest != 0; rest &= rest - 1 {
			if !yield(rest & -rest) {
				return
			}
		}
	}
}
