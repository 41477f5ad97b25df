package layout

import (
	"slices"

	"kernmap/engine/diag"
)

// Code is what a compiled kernel's instructions do with the segment. Lines are those of the
// input, or for a binary those of the text that stands for it in the editor and in links.
type Code struct {
	// Complete says that there is no read of the segment but Loads and preloading.
	Complete bool `json:"complete"`
	// Loads leaves out the prologue for firmware without preloading.
	Loads []Load `json:"loads"`
	// PacketLoads read the dispatch packet, and their offsets count from its start.
	PacketLoads []Load `json:"packet_loads,omitempty"`
	// Preloaded has one entry for each SGPR that the hardware fills from the segment.
	Preloaded []Dword `json:"preloaded,omitempty"`
	Copies    []Copy  `json:"copies,omitempty"`
	// Escapes says why it is not Complete.
	Escapes  []Escape  `json:"escapes,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// IfPreloaded is set where the GPU can preload and the kernel does not.
	IfPreloaded *Coverage `json:"if_preloaded,omitempty"`
	// Listing has, in order, every instruction that the rest refers to. One line may have several, if it uses a macro.
	Listing []Instruction `json:"listing,omitempty"`
}

// Instruction is one instruction and its place.
type Instruction struct {
	Line int `json:"line"`
	// Text is as written, with a macro's arguments put in. From a binary it has no modifiers but the offset of a load.
	Text    string `json:"text"`
	Address uint64 `json:"address,omitempty"`
}

// Load is an instruction that reads known bytes.
type Load struct {
	Offset int `json:"offset"`
	Size   int `json:"size"`
	// SGPRs is empty for a vector load. Registers spells the destination of either kind.
	SGPRs     []int  `json:"sgprs,omitempty"`
	Registers string `json:"registers"`
	Instruction
	// FirstUse is the earliest of its Dwords', or 0.
	FirstUse int `json:"first_use,omitempty"`
	// Fields has the ID of each field that it reads from. For the packet, it has the names of the packet's.
	Fields []string `json:"fields,omitempty"`
	Dwords []Dword  `json:"dwords"`
}

// End is the offset just past what is read.
func (l *Load) End() int { return l.Offset + l.Size }

// Dword is the bytes that one register receives, and what becomes of them.
type Dword struct {
	Register string `json:"register"`
	Offset   int    `json:"offset"`
	// Size is less than 4 only for a narrow load.
	Size int `json:"size"`
	// Uses has each line that can read the register before it is overwritten.
	Uses     []int `json:"uses,omitempty"`
	FirstUse int   `json:"first_use,omitempty"`
	// ComputedOn is the first use that is no mere copy, and no idle half of a pair.
	ComputedOn int `json:"-"`
	// Unused says that it is proved to have no use.
	Unused bool `json:"unused,omitempty"`
}

func (d *Dword) overlaps(start, end int) bool { return d.Offset < end && start < d.Offset+d.Size }

// Copy is an instruction that puts the pointer, or its low half, in other registers or moves it.
type Copy struct {
	Line      int    `json:"line"`
	Registers string `json:"registers"`
	// Offset is where it then points. At the Segment's HiddenBase, it is the implicit-argument pointer.
	Offset int `json:"offset"`
	// Packet says that it is the dispatch pointer.
	Packet bool `json:"packet,omitempty"`
}

// EscapeCause is why a pointer cannot be followed.
type EscapeCause string

// The causes.
const (
	EscapeCall      EscapeCause = "call"
	EscapeOffset    EscapeCause = "variable_offset"
	EscapePaths     EscapeCause = "paths_differ"
	EscapeOperand   EscapeCause = "operand"
	EscapeIndex     EscapeCause = "indexed_registers"
	EscapeJump      EscapeCause = "jump"
	EscapeUnknown   EscapeCause = "unknown_instruction"
	EscapeUndecided EscapeCause = "undecided"
	EscapeEnd       EscapeCause = "code_ends"
	EscapeEntry     EscapeCause = "no_descriptor"
	EscapeLimit     EscapeCause = "too_large"
)

// Sentence words the cause.
func (c EscapeCause) Sentence() string {
	switch c {
	case EscapeCall:
		return "The function that is called here can read through the pointer."
	case EscapeOffset:
		return "The address that is made from the pointer here is not a constant distance from it."
	case EscapePaths:
		return "What this register points to depends on the path taken, on the turn of a loop, or on the lane."
	case EscapeIndex:
		return "This instruction can reach registers that it does not name, and one of them holds the pointer."
	case EscapeJump:
		return "The code goes on at a place that is computed, or is not in the input."
	case EscapeUnknown:
		return "kernmap does not know this instruction or macro."
	case EscapeUndecided:
		return "This instruction depends on a symbol that the text does not decide."
	case EscapeEnd:
		return "The code ends here without s_endpgm."
	case EscapeEntry:
		return "Without a descriptor, it is not known what else the registers hold at entry, such as preloaded arguments."
	case EscapeLimit:
		return "The code has too many paths to follow."
	}
	return "This instruction stores the pointer, or computes with it in a way that kernmap does not follow."
}

// Escape is a place from which the segment may be read out of sight.
type Escape struct {
	Instruction
	Cause  EscapeCause `json:"cause"`
	Reason string      `json:"reason"`
}

// AddEscape records one, unless its line has the same already.
func (c *Code) AddEscape(at Instruction, cause EscapeCause) {
	c.Complete = false
	if n := len(c.Escapes); n == 0 || c.Escapes[n-1].Line != at.Line || c.Escapes[n-1].Cause != cause {
		c.Escapes = append(c.Escapes, Escape{at, cause, cause.Sentence()})
	}
}

// Finding is a fault or a waste that the code shows. Its Code is one of the Finding constants.
type Finding struct {
	diag.Diagnostic
	// Field is the ID of the field that it concerns, if any.
	Field string `json:"field,omitempty"`
	// Start and End bound the bytes of a read that is wrong. They are equal in other findings.
	Start, End int `json:"-"`
}

// The codes of findings. The first four are warnings, and the rest notes.
const (
	FindingPastSegment      diag.Code = "read_past_segment"
	FindingUndescribed      diag.Code = "read_undescribed"
	FindingPaddingUsed      diag.Code = "padding_used"
	FindingHiddenUndeclared diag.Code = "hidden_undeclared"
	FindingArgumentUnread   diag.Code = "argument_never_read"
	FindingPreloadUnread    diag.Code = "preload_never_read"
	FindingHiddenUnread     diag.Code = "hidden_block_never_read"
)

// Reading is what the code does with a field.
type Reading string

// The readings. The two in the middle are proved.
const (
	// Read says that it is loaded or preloaded, and that its register is used or may be.
	Read Reading = "read"
	// LoadedUnused says that a load brings it in, and nothing uses the register.
	LoadedUnused Reading = "loaded_unused"
	NeverRead    Reading = "never_read"
	// ReadingUnknown says that no use was found, but that the pointer escapes.
	ReadingUnknown Reading = "unknown"
)

// Loaded is one load of a field.
type Loaded struct {
	Line int `json:"line"`
	// Registers spells the part of the destination that gets the field.
	Registers string `json:"registers"`
	FirstUse  int    `json:"first_use,omitempty"`
}

// Coverage is what the hardware would preload, were the kernel built for that.
type Coverage struct {
	// Dwords counts from the segment's start, and Fields has the IDs of the arguments in them.
	Dwords int      `json:"dwords"`
	Fields []string `json:"fields"`
	// Loads is how many of the code's would then be needless.
	Loads int    `json:"loads"`
	Text  string `json:"text"`
}

// Uses lists, in order, the lines that use a register while it holds a part of the field.
func (c *Code) Uses(f *Field) []int {
	var lines []int
	add := func(dwords []Dword) {
		for i := range dwords {
			if dwords[i].overlaps(f.Offset, f.End()) {
				lines = append(lines, dwords[i].Uses...)
			}
		}
	}
	add(c.Preloaded)
	for i := range c.Loads {
		add(c.Loads[i].Dwords)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
