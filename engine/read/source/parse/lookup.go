package parse

import (
	"cmp"
	"math"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
)

// directive is a "using namespace".
type directive struct {
	// namespace is nil where the text does not hold it.
	namespace *scope
	at        int
	// doubt is why what it brings in is not certain, or nil.
	doubt *preprocess.Assumption
}

// query is a name to find among the declarations up to a place. A template is read
// again for each instance, and must not see what was declared after its own text.
type query struct {
	name string
	tags bool
	upTo int
	// around is the scope around that place which is being searched, or nil.
	around *scope
}

func (p *parser) newQuery(name string, tags bool) query {
	p.lookups++
	if !p.inText() {
		return query{name: name, tags: tags, upTo: math.MaxInt}
	}
	return query{name: name, tags: tags, upTo: p.At}
}

// lookUp finds a name in the current scope or one around it. The names that a directive brings
// in count as declared in the nearest namespace around both it and them ([namespace.udir]).
func (p *parser) lookUp(name string, tags bool) *entity {
	q := p.newQuery(name, tags)
	var directives []directive
	// unseen is a namespace that was passed, and that may hold the name in a part which the text lacks.
	var unseen *preprocess.Assumption
	for s := p.scope; s != nil; s = s.parent {
		q.around = s
		directives = p.addDirectives(directives, s, q)
		e, doubt := p.search(s, q), unseen
		for _, d := range directives {
			switch {
			case d.namespace == nil:
				unseen = d.doubt
			case e == nil && p.encloses(s, d.namespace):
				e, unseen = p.search(d.namespace, q), cmp.Or(unseen, p.reopened(d.namespace, q))
				if e != nil {
					doubt = cmp.Or(doubt, d.doubt)
				}
			}
		}
		if e == nil {
			unseen = cmp.Or(unseen, p.reopened(s, q))
			continue
		}
		if s == p.library {
			doubt = p.libraryDoubt(name, doubt)
		}
		p.doubtName(e, doubt)
		return e
	}
	return nil
}

// reopened gives why a namespace may hold a name that the text does not declare there, or nil: an unread header can add to it.
func (p *parser) reopened(s *scope, q query) *preprocess.Assumption {
	if !s.isNamespace || s.library || isUniversal(q.name) {
		return nil
	}
	header := p.file.UnseenHeader(s.openToHeadersFrom, q.upTo)
	if header == nil {
		return nil
	}
	name := ctype.Abbreviate(q.name)
	return &preprocess.Assumption{
		Macro: header.Macro, At: header.At, Taken: "it declares no " + name + " in namespace " + s.name.String(),
		Advice: "Supply the header, or write the name in full, as in ::" + name + ".",
	}
}

// isUniversal knows the names to which nobody gives another meaning, such as int32_t.
func isUniversal(name string) bool { return standardInteger(name) != "" || name == "std" }

// libraryDoubt gives why a name may not be the one of the usual headers, or nil.
func (p *parser) libraryDoubt(name string, unseen *preprocess.Assumption) *preprocess.Assumption {
	if isUniversal(name) || !p.inText() {
		return nil
	}
	return cmp.Or(unseen, p.file.rivals[name])
}

// doubtName records that a name may mean something else. For a type that matters only if no pointer is made of it.
func (p *parser) doubtName(e *entity, doubt *preprocess.Assumption) {
	if e.value != nil {
		p.declaration.assume(doubt)
	} else if doubt != nil {
		p.typeDoubt = doubt
	}
}

// addDirectives adds those of a scope, and of the namespaces that they name.
func (p *parser) addDirectives(found []directive, s *scope, q query) []directive {
	if s.followed == p.lookups || s.class != nil {
		return found
	}
	s.followed = p.lookups
	for _, inlined := range s.using {
		p.spend(1)
		found = p.addDirectives(found, inlined, q)
	}
	for _, d := range s.directives {
		p.spend(1)
		if d.at > q.upTo {
			break
		}
		found = append(found, d)
		if d.namespace != nil {
			found = p.addDirectives(found, d.namespace, q)
		}
	}
	return found
}

func (p *parser) encloses(outer, inner *scope) bool {
	for ; inner != nil && inner != outer; inner = inner.parent {
		p.spend(1)
	}
	return inner != nil
}

// lookIn finds a name in one scope.
func (p *parser) lookIn(s *scope, name string, tags bool) *entity {
	q := p.newQuery(name, tags)
	if !s.isNamespace && s != p.global {
		// A template's argument can be a class that comes after the template.
		q.upTo = math.MaxInt
	}
	if e := p.search(s, q); e != nil {
		return e
	}
	for _, d := range p.addDirectives(nil, s, q) {
		if d.namespace == nil {
			continue
		}
		if e := p.search(d.namespace, q); e != nil {
			p.doubtName(e, cmp.Or(d.doubt, p.reopened(s, q)))
			return e
		}
	}
	if s == p.global {
		return p.search(p.library, q)
	}
	return nil
}

func (p *parser) search(s *scope, q query) *entity {
	if s.searched == p.lookups {
		return nil
	}
	s.searched = p.lookups
	e := s.table(q.tags)[q.name]
	if e != nil && e.at > q.upTo {
		e = nil
	} else if e == nil && s.library {
		e = p.fromLibrary(s, q.name, q.tags)
	}
	for i := 0; e == nil && i < len(s.using); i++ {
		p.spend(1)
		e = p.search(s.using[i], q)
	}
	for i := 0; e == nil && s != q.around && i < len(s.dependentBases); i++ {
		p.spend(1)
		e = p.search(s.dependentBases[i], q)
	}
	if e == nil && s.unknownBase != nil {
		return &entity{fault: s.unknownBase}
	}
	if e != nil {
		e.used = true
		p.declaration.use(e.declaration)
		if e.dependent {
			p.dependent++
		}
	}
	return e
}
