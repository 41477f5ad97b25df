package diag

type failure struct{ *Diagnostic }

// Fail unwinds a parser to the nearest Catch, which keeps grammar code flat.
func Fail(d *Diagnostic) { panic(failure{d}) }

// Catch runs read and gives the diagnostic that it failed with, or nil. Real bugs pass through.
func Catch(read func()) (fault *Diagnostic) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case failure:
			fault = thrown.Diagnostic
		default:
			panic(thrown)
		}
	}()
	read()
	return nil
}
