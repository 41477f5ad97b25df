package browsertest

import (
	"encoding/base64"
	"os"
	"testing"
)

func TestTritonsFilesAreDroppedTogether(t *testing.T) {
	p := Open(t, "/")
	p.Resize(1366, 650)
	Eval[bool](p, `Boolean(window.dropped = new DataTransfer())`)
	for _, name := range []string{"scale.json", "scale.ttir", "scale.llir", "scale.hsaco"} {
		data, err := os.ReadFile("../cli/testdata/triton/specialised/" + name)
		if err != nil {
			t.Fatal(err)
		}
		Eval[bool](p, `Boolean(dropped.items.add(new File([Uint8Array.from(atob("%s"), c => c.charCodeAt(0))], "%s")))`, base64.StdEncoding.EncodeToString(data), name)
	}
	Eval[bool](p, `document.querySelector(".editor").dispatchEvent(new DragEvent("drop", {dataTransfer: dropped, bubbles: true}))`)
	p.Settle()
	p.Expect(".picker-file", "scale.hsaco and 3 more files")
	p.Expect(".map", "factor", "global_scratch")
	p.Expect("body", "4 of the 10 preloaded SGPRs")
}
