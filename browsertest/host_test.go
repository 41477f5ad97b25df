package browsertest

import "testing"

func TestHostAndStandardChangeTheMap(t *testing.T) {
	p := Open(t, "/")
	p.Resize(1366, 650)
	p.Paste("", "#if __cplusplus >= 202002L\ntypedef double T;\n#else\ntypedef float T;\n#endif\n__global__ void k(int n, T x, long pitch) {}")
	p.Expect("body", "Host assumed (linux)", "c++20 would put x at 8")
	p.Click("#options .more summary")
	p.Choose("std", "c++20")
	p.Wait(`!document.body.innerText.includes("Standard assumed")`)
	p.Choose("host-abi", "windows")
	p.Wait(`!document.body.innerText.includes("Host assumed")`)
	p.Expect("body", "20 bytes")
}
