package engine

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"kernmap/engine/layout"
	"kernmap/engine/target"
)

func withIdent(text string, idents ...string) string {
	var references []string
	for i, ident := range idents {
		references = append(references, fmt.Sprint("!", i))
		text += fmt.Sprintf("!%d = !{!%q}\n", i, ident)
	}
	return text + "!llvm.ident = !{" + strings.Join(references, ", ") + "}\n"
}

func TestTheIdentNamesTheRelease(t *testing.T) {
	newest := target.Newest().Version
	const openCL = "!opencl.ocl.version = !{!9}\n!9 = !{i32 2, i32 0}\n"
	byClang := strings.Replace(eightInReg, "#0 {", `#0 "stack-protector-buffer-size"="8" {`, 1)
	for _, c := range []struct {
		name, text, cpu string
		release         int
		origin          Origin
		doubt           string
	}{
		{"upstream", withIdent(eightInReg, "Debian clang version 19.1.7 (3)"), "gfx90a", 19, FromModule, ""},
		{"flang", withIdent(eightInReg, "flang version 21.1.0"), "gfx90a", 21, FromModule, ""},
		{"a snapshot that does not matter", withIdent(eightInReg, "AMD clang version 22.0.0git (roc-7.2.0)"), "gfx90a", 22, FromModule, ""},
		{"a snapshot that matters", withIdent(eightInReg, "AMD clang version 20.0.0git (roc-7.0.0)"), "gfx90a", 20, FromModule, "19 would preload 4 of 8"},
		{"a fork's GPU", withIdent(eightInReg, "AMD clang version 19.0.0git"), "gfx950", 20, FromModule, "does not know gfx950"},
		{"older", withIdent(eightInReg, "clang version 17.0.6"), "gfx90a", 19, FromModule, "LLVM 17 wrote"},
		{"newer", withIdent(eightInReg, "clang version 99.1.0"), "gfx90a", newest, FromModule, "LLVM 99 wrote"},
		{"with libraries", withIdent(byClang+openCL, "clang version 21.1.8", "AMD clang version 18.0.0git"), "gfx90a", 21, FromModule, ""},
		{"only the libraries'", withIdent(eightInReg+openCL, "AMD clang version 18.0.0git"), "gfx90a", 22, FromDefault, ""},
		{"another numbering", withIdent(eightInReg, "rustc version 1.90.0"), "gfx90a", 22, FromDefault, ""},
	} {
		d, err := Open([]byte(c.text), Options{CPU: c.cpu, Defaults: Defaults{LLVM: 22}})
		if err != nil {
			t.Fatal(err)
		}
		short, options, _ := d.LayoutOnly(0)
		for _, text := range []string{c.text, short} {
			k := firstKernel(t, text, options)
			doubt, _ := k.Doubt(layout.TopicRules)
			if k.Target.LLVM != c.release || k.setting("llvm").Origin != c.origin {
				t.Errorf("%s: the release is %v, want %d from %s", c.name, k.setting("llvm"), c.release, c.origin)
			}
			if !strings.Contains(doubt.Cause, c.doubt) || (doubt.Cause == "") != (c.doubt == "") {
				t.Errorf("%s: the doubt is %q, want %q", c.name, doubt.Cause, c.doubt)
			}
		}
	}
}

func TestEachRunLineCanBeChosen(t *testing.T) {
	const text = `; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes='amdgpu-attributor,amdgpu-preload-kernel-arguments' -amdgpu-kernarg-preload-count=2 %s | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 < %s | FileCheck %s
; RUN: opt -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-attributor -o %t.bc %s
; RUN: llc -mcpu=gfx90a < %t.bc | FileCheck %s
; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -passes=instcombine %s | llc
; RUN: llc -mtriple=x86_64 < %s
define amdgpu_kernel void @k(ptr %p, i32 %n, i32 %m) { ret void }`
	// The counts of user SGPRs are those of opt and llc 22.
	for _, c := range []struct {
		run        *int
		cpu        string
		sgprs      int
		notApplied string
	}{
		{nil, "gfx908", 14, ""}, {new(0), "gfx942", 8, ""}, {new(1), "gfx942", 5, ""}, {new(3), "gfx90a", 6, ""},
		{new(4), "gfx908", 14, "opt's instcombine"},
	} {
		d, err := Open([]byte(text), Options{Run: c.run, LLVM: 22})
		if err != nil || len(d.RunLines()) != 4 {
			t.Fatalf("%v, with the RUN lines %v", err, d.RunLines())
		}
		short, options, _ := d.LayoutOnly(0)
		for _, k := range []*Kernel{firstKernel(t, text, d.Options), firstKernel(t, short, options)} {
			notes := fmt.Sprint(k.Notes)
			if k.Target.CPU != c.cpu || k.UserSGPRCount != c.sgprs || !strings.Contains(notes, c.notApplied) {
				t.Errorf("%s has %d user SGPRs and the notes %s, want %+v", k.Target.CPU, k.UserSGPRCount, notes, c)
			}
		}
	}
	report, _ := Explain([]byte(text), Options{})
	if !strings.Contains(fmt.Sprint(report.Notes), "RUN line 2 of 4") {
		t.Errorf("the notes do not say which line is used: %v", report.Notes)
	}
	if _, err := Open([]byte(text), Options{Run: new(5)}); err == nil {
		t.Error("a RUN line that does not exist was accepted")
	}
}

func TestASideTakesWhatItOnlyAssumes(t *testing.T) {
	stated := withIdent(strings.Replace(eightInReg, "#0 {", `#0 "target-cpu"="gfx90a" {`, 1), "clang version 19.1.7")
	compare := func(before, after string, options Options) *ComparedKernel {
		old, _ := Open([]byte(before), Options{})
		changed, _ := Open([]byte(after), options)
		c, err := Compare(context.Background(), old, changed)
		if err != nil {
			t.Fatal(err)
		}
		return c.Kernels[0]
	}
	if k := compare(eightInReg, stated, Options{}); len(k.Changes) > 0 || k.Old.Target != k.New.Target {
		t.Errorf("against a text that states its target: %s for %v", k.Verdict, k.Old.Target)
	}
	if k := compare("__global__ void k(int n) {}", stated, Options{}); k.Old.Target != k.New.Target {
		t.Errorf("source is for %v, and the other side for %v", k.Old.Target, k.New.Target)
	}
	if k := compare(eightInReg, eightInReg, Options{CPU: "gfx90a"}); k.Old.Target.CPU != "gfx942" {
		t.Errorf("a choice for one side reached the other, which is for %s", k.Old.Target.CPU)
	}
}

func TestTheDataLayoutSizesPointersUnlessAReleaseIsChosen(t *testing.T) {
	const text = `target datalayout = "e-p3:64:64-p15:32:32-p20:128:128-A5"
define amdgpu_kernel void @k(ptr addrspace(3) %a, ptr addrspace(15) %b, ptr addrspace(20) %c) { ret void }`
	// llc 22 ignores the line, and no release would follow it for LDS.
	for llvm, want := range map[int]string{0: "0+4 4+4 16+16 ", 22: "0+4 8+8 16+8 "} {
		d, err := Open([]byte(text), Options{LLVM: llvm})
		if err != nil {
			t.Fatal(err)
		}
		short, options, _ := d.LayoutOnly(0)
		for _, k := range []*Kernel{firstKernel(t, text, d.Options), firstKernel(t, short, options)} {
			got := ""
			for _, field := range k.OfKind(layout.Explicit) {
				got += fmt.Sprintf("%d+%d ", field.Offset, field.Size)
			}
			if got != want || !strings.Contains(fmt.Sprint(k.Notes), "data layout") {
				t.Errorf("LLVM %d: %s with the notes %v, want %s and a warning", llvm, got, k.Notes, want)
			}
		}
	}
}
