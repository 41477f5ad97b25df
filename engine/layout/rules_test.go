package layout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// The order is that of "Initial Kernel Execution State" in AMDGPUUsage.
func TestRegistersAreNumberedInHardwareOrder(t *testing.T) {
	onlyX, xAndZ := [3]bool{true}, [3]bool{true, false, true}
	for _, c := range []struct {
		cpu        string
		descriptor layout.Descriptor
		want       string
	}{
		{"gfx900", layout.Descriptor{User: layout.UserSegmentBuffer | layout.UserKernargPtr, WorkgroupID: xAndZ, Scratch: true, WorkItemDims: 2},
			"private_segment_buffer s[0:3], kernarg_segment_ptr s[4:5], workgroup_id_x s6, workgroup_id_z s7, " +
				"private_segment_wavefront_offset s8, workitem_id_x v0, workitem_id_y v1"},
		{"gfx942", layout.Descriptor{User: layout.UserDispatchPtr | layout.UserKernargPtr, PreloadLength: 3, WorkgroupID: onlyX, Scratch: true, WorkItemDims: 2},
			"dispatch_ptr s[0:1], kernarg_segment_ptr s[2:3], workgroup_id_x s7, workitem_id_x v0[9:0], workitem_id_y v0[19:10]"},
		{"gfx1100", layout.Descriptor{User: layout.UserKernargPtr, UserSGPRCount: 15, WorkgroupID: onlyX, WorkItemDims: 1},
			"kernarg_segment_ptr s[0:1], unused s[2:14], workgroup_id_x s15, workitem_id_x v0[9:0]"},
		{"gfx1200", layout.Descriptor{User: layout.UserKernargPtr, WorkgroupID: xAndZ, WorkItemDims: 1},
			"kernarg_segment_ptr s[0:1], workgroup_id_x ttmp9, workgroup_id_z ttmp7[31:16], workitem_id_x v0[9:0]"},
	} {
		gpu, _ := target.FindGPU(c.cpu)
		var l layout.Layout
		l.SetRegisters(c.descriptor, gpu)
		var registers []string
		for _, r := range slices.Concat(l.UserSGPRs, l.SystemSGPRs, l.TTMPs, l.VGPRs) {
			registers = append(registers, r.Name+" "+r.String())
		}
		if got := strings.Join(registers, ", "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.cpu, got, c.want)
		}
	}
}

func TestEveryByteBelongsToOneField(t *testing.T) {
	gpu, _ := target.FindGPU("gfx942")
	for _, c := range []struct {
		// arguments are offsets and sizes. The preloaded dwords go to s2 and on.
		arguments       [][2]int
		size, preloaded int
		want            string
	}{
		{[][2]int{{0, 1}, {8, 8}, {16, 2}}, 20, 0, "arg0 0+1, padding 1+7, arg1 8+8, arg2 16+2, padding 18+2"},
		{[][2]int{{0, 4}, {8, 8}}, 16, 4, "arg0 0+4 s2, padding 4+4 s3, arg1 8+8 s[4:5]"},
		{[][2]int{{0, 2}, {2, 2}, {4, 4}}, 8, 1, "arg0 0+2 s2[15:0], arg1 2+2 s2[31:16], arg2 4+4"},
		{[][2]int{{4, 4}, {0, 4}}, 8, 0, "arg1 0+4, arg0 4+4"},
		{[][2]int{{0, 8}, {4, 8}}, 12, 0, "conflict 0+12"},
		{[][2]int{{0, 4}}, 64, 0, "arg0 0+4, unknown 4+60"},
	} {
		l := layout.Layout{Segment: layout.Segment{Size: c.size, Align: 4}}
		l.SetRegisters(layout.Descriptor{User: layout.UserKernargPtr, PreloadLength: c.preloaded}, gpu)
		var arguments []layout.Field
		for i, a := range c.arguments {
			arguments = append(arguments, layout.Argument(i, "", a[0], a[1]))
		}
		l.Fill(arguments)
		var fields []string
		for _, f := range l.Fields {
			fields = append(fields, strings.TrimSpace(fmt.Sprintf("%s %d+%d %s", f.Label, f.Offset, f.Size, f.Location)))
		}
		if got := strings.Join(fields, ", "); got != c.want {
			t.Errorf("%v:\n got %s\nwant %s", c.arguments, got, c.want)
		}
	}
}
