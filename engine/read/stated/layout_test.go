package stated_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/assembly"
	"kernmap/engine/read/stated/statedtest"
)

// kernel spells a file briefly. An argument is "offset size value_kind", and then any further keys.
type kernel struct {
	cpu, symbol, directives string
	size                    int
	arguments               []string
}

func (k kernel) layout(t *testing.T) *layout.Layout {
	t.Helper()
	if k.symbol == "" {
		k.symbol = "k"
	}
	text := fmt.Sprintf(".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n.amdhsa_kernel %s\n", k.cpu, k.symbol)
	for directive := range strings.SplitSeq("user_sgpr_kernarg_segment_ptr 1,"+k.directives, ",") {
		if directive != "" {
			text += ".amdhsa_" + directive + "\n"
		}
	}
	text += fmt.Sprintf(".end_amdhsa_kernel\namdhsa.kernels:\n- .name: %s\n  .kernarg_segment_size: %d\n  .args:\n", k.symbol, k.size)
	for _, argument := range k.arguments {
		parts := strings.SplitN(argument, " ", 3)
		text += fmt.Sprintf("  - {.offset: %s, .size: %s, .value_kind: %s}\n", parts[0], parts[1], parts[2])
	}
	file, err := assembly.Read(text, "")
	if err != nil {
		t.Fatal(err)
	}
	return statedtest.Check(t, file.Kernels[0])
}

func TestContradictionsAreShownAndWarnedOf(t *testing.T) {
	const preload = "user_sgpr_kernarg_preload_length "
	word := []string{"0 4 by_value"}
	for _, c := range []struct {
		kernel
		warning, fields string
	}{
		{kernel{size: 4, arguments: word, directives: "kernarg_size 0"}, "", "arg0@0+4"},
		{kernel{size: 4, arguments: word, directives: "kernarg_size 16"}, "sizes_disagree", "arg0@0+4"},
		{kernel{size: 8, arguments: []string{"0 8 by_value", "4 4 by_value"}}, "arguments_overlap", "conflict@0+8"},
		{kernel{size: 4, arguments: []string{"0 8 by_value"}}, "past_segment", "arg0@0+8"},
		{kernel{size: 10, arguments: []string{"2 8 global_buffer"}}, "pointer_misaligned", "padding@0+2 arg0@2+8"},
		{kernel{size: 8, arguments: []string{"0 4 by_value", "4 4 hidden_block_count_x"}}, "hidden_misaligned", "arg0@0+4 block_count_x@4+4"},
		{kernel{size: 8, arguments: []string{"0 4 hidden_block_count_x", "4 4 by_value"}}, "hidden_before_explicit", "block_count_x@0+4 arg0@4+4"},
		{kernel{size: 6, arguments: []string{"0 4 hidden_block_count_x", "4 2 hidden_grid_dims"}}, "hidden_off_slot", "block_count_x@0+4 grid_dims@4+2"},
		{kernel{size: 4, arguments: word, directives: preload + "1,user_sgpr_count 2"}, "user_sgpr_count_low", "arg0@0+4=s2"},
		{kernel{size: 4, arguments: word, directives: "user_sgpr_count 20"}, "too_many_user_sgprs", "arg0@0+4"},
		{kernel{size: 4, arguments: word, directives: preload + "2"}, "preload_past_segment", "arg0@0+4=s2"},
		{kernel{size: 4, arguments: word, directives: "user_sgpr_flat_scratch_init 1"}, "scratch_sgprs_unsupported", "arg0@0+4"},
		{kernel{cpu: "gfx900", size: 4, arguments: word, directives: preload + "1"}, "cannot_preload", "arg0@0+4=s2"},
		{kernel{cpu: "gfx1250", size: 120, arguments: []string{"0 120 by_value"}, directives: preload + "30,user_sgpr_count 0"},
			"user_sgpr_count_wrapped", "arg0@0+120=s[2:31]"},
	} {
		if c.cpu == "" {
			c.cpu = "gfx942"
		}
		l := c.layout(t)
		var codes []string
		for _, note := range l.Notes {
			if note.Severity == diag.Warning {
				codes = append(codes, string(note.Code))
			}
		}
		if fields, _ := statedtest.Describe(l); strings.Join(codes, " ") != c.warning || fields != c.fields {
			t.Errorf("got %q and %s, want %q and %s", codes, fields, c.warning, c.fields)
		}
	}
}

func TestHiddenFieldsHaveIDsOfTheirOwn(t *testing.T) {
	l := kernel{size: 32, arguments: []string{"0 8 hidden_global_offset_x", "8 8 hidden_global_offset_x", "16 8 hidden_none", "24 8 hidden_none"}}.layout(t)
	var ids []string
	for _, f := range l.Fields {
		ids = append(ids, f.ID)
	}
	if slices.Sort(ids); len(slices.Compact(ids)) != 4 {
		t.Errorf("got %q", ids)
	}
}

// The symbols are clang 22's for the signatures that the expected types spell.
func TestTypesAreTakenOnlyWhereSound(t *testing.T) {
	saxpy := []string{"0 4 by_value", "8 8 global_buffer", "16 4 by_value"}
	for _, c := range []struct {
		symbol    string
		arguments []string
		want      string
	}{
		{"_Z1kfPKfj", saxpy, "float:float|float const*:pointer|unsigned int:unsigned"},
		{"_Z1kIfEvT_PS0_i", saxpy, "float:float|float*:pointer|int:signed"},
		{"_Z1kIJfPdEEvDpT_i", saxpy, "float:float|double*:pointer|int:signed"},
		{"_Z1k4Mode4View4Size", saxpy, "Mode:|View:pointer|Size:"},
		{"_Z1kfPKf", saxpy, ":|:pointer|:"},
		{"_Z1kdPKfj", saxpy, ":|:pointer|:"},
		{"_Z1kPfPfi", saxpy, ":|:pointer|:"},
		{"_Z1k5Ghost5Array", []string{"0 8 by_value, .name: state", "8 16 by_value"}, ":|:"},
		{"k", []string{"0 4 by_value, .value_type: f32", "8 8 by_value, .value_type: i32", "16 8 global_buffer, .value_type: f64"}, "f32:float|:|:pointer"},
		{"k", []string{"0 16 by_value, .type_name: float3", "16 4 by_value, .type_name: uint", "20 4 by_value, .type_name: mine"}, "float3:float|uint:unsigned|mine:"},
	} {
		var got []string
		for _, f := range (kernel{symbol: c.symbol, size: 24, arguments: c.arguments}).layout(t).OfKind(layout.Explicit) {
			got = append(got, f.Type+":"+string(f.Class))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %s, want %s", c.symbol, strings.Join(got, "|"), c.want)
		}
	}
}
