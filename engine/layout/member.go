package layout

// MaxMembers bounds how far one aggregate is opened, so that a vast type stays cheap.
// Once a kernel has MaxKernelMembers in all, its later aggregates stay closed.
const (
	MaxMembers       = 256
	MaxKernelMembers = 8192
)

// Member is a leaf of an aggregate argument, or padding inside it.
type Member struct {
	// Name is the path from the argument: "shape.rows", "[2].1". Padding has none.
	Name string `json:"name,omitempty"`
	// Offset counts from the start of the argument.
	Offset  int  `json:"offset"`
	Size    int  `json:"size"`
	Padding bool `json:"padding,omitempty"`
	Content
	// BitOffset and Bits place a bit-field within its bytes.
	BitOffset int `json:"bit_offset,omitempty"`
	Bits      int `json:"bits,omitempty"`
}

// MemberList collects an aggregate's leaves in offset order and pads between them.
type MemberList struct {
	members []Member
	end     int
}

// Full reports that Add takes no more, so that a walk can stop.
func (m *MemberList) Full() bool { return len(m.members) >= MaxMembers }

// Add appends a leaf. Leaves may overlap, as a union's do.
func (m *MemberList) Add(member Member) {
	if m.Full() {
		return
	}
	if member.Offset > m.end {
		m.members = append(m.members, Member{Offset: m.end, Size: member.Offset - m.end, Padding: true})
	}
	m.members = append(m.members, member)
	m.end = max(m.end, member.Offset+member.Size)
}

// Finish covers what is left of an aggregate of the given size, and returns the list.
func (m *MemberList) Finish(size int) []Member {
	if m.end < size {
		rest := Member{Offset: m.end, Size: size - m.end, Padding: true}
		if m.Full() {
			rest.Name, rest.Padding = "(further members)", false
		}
		m.members = append(m.members, rest)
	}
	return m.members
}
