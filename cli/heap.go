package cli

// manyKernels is about how many fill the heap that a Go program starts with.
const manyKernels = 40

const ballastSize = 24 << 20

// collectSeldom is for a command that will make much garbage and keep little. The collector runs whenever the heap
// has doubled, which for a small heap is all the time. So this adds a block that is never touched, and takes no memory itself.
func (c *call) collectSeldom() {
	if c.ballast == nil {
		c.ballast = make([]byte, ballastSize)
	}
}
