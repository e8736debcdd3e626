"""What LaTeX and its common packages define, as far as finding displays and links needs to know."""


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _with_stars(names: str) -> frozenset[str]:
    return frozenset(name + star for name in names.split() for star in ("", "*"))


DISPLAYS = _with_stars(
    "equation displaymath align alignat xalignat xxalignat flalign gather multline eqnarray IEEEeqnarray "
    "dmath empheq numcases subnumcases"
)
# They set rows within a display.
INNER_DISPLAYS = _with_stars("split aligned alignedat gathered lgathered rgathered multlined IEEEeqnarraybox")
VERBATIM = _with_stars("verbatim Verbatim BVerbatim lstlisting minted comment filecontents alltt CCSXML")
SECTIONS = commands("part chapter section subsection subsubsection paragraph subparagraph")

COMPARISONS = {
    sign: relation
    for relation, signs in {
        "=": ["="],
        "<": ["<", r"\lt"],
        ">": [">", r"\gt"],
        "<=": ["≤", "⩽", *commands("le leq leqslant leqq")],
        ">=": ["≥", "⩾", *commands("ge geq geqslant geqq")],
        "!=": ["≠", *commands("ne neq")],
        ":=": ["≔", "≜", *commands("coloneqq coloneq colonequals triangleq")],
        "=:": ["≕", *commands("eqqcolon eqcolon equalscolon")],
    }.items()
    for sign in signs
}
ARROWS = frozenset("→←↦") | commands(
    "to rightarrow longrightarrow leftarrow longleftarrow gets mapsto longmapsto leftrightarrow "
    "longleftrightarrow rightsquigarrow leadsto hookrightarrow rightharpoonup nearrow searrow uparrow "
    "downarrow xrightarrow xleftarrow xleftrightarrow xmapsto"
)
OTHER_RELATIONS = frozenset("≈∼≃≡∝≲≳≪≫∈∉⊂⊆⊃⊇") | commands(
    "approx approxeq thickapprox sim simeq cong equiv doteq propto asymp lesssim gtrsim lessapprox gtrapprox "
    "ll gg lll ggg prec succ preceq succeq preccurlyeq succcurlyeq precsim succsim nleq ngeq nless ngtr lneq "
    "gneq lneqq gneqq lessgtr gtrless in notin ni subset subseteq subsetneq supset supseteq supsetneq nsim "
    "nsubseteq sqsubseteq models vdash eqsim perp"
)
IMPLICATIONS = frozenset("⇒⟹") | commands("implies Rightarrow Longrightarrow xRightarrow")
EQUIVALENCES = frozenset("⇔⟺⇐") | commands(
    "iff Leftrightarrow Longleftrightarrow xLeftrightarrow impliedby Leftarrow Longleftarrow nRightarrow"
)
OPERATORS = frozenset("+-−/*×·") | commands(
    "times cdot div pm mp ast circ otimes oplus odot cup cap setminus"
)
OPENERS = frozenset("([⟨") | commands("{ lbrace lbrack langle lfloor lceil llbracket")
CLOSERS = frozenset(")]⟩") | commands("} rbrace rbrack rangle rfloor rceil rrbracket")
SIZES = commands(" ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")))
TEXTS = commands("text textrm textup textnormal textit textbf textsf textsl textsc texttt emph mbox hbox")
UPRIGHT = commands("mathrm rm operatorname")
STACKS = commands("overset stackrel underset")
FONT_SIZES = commands("tiny scriptsize footnotesize small normalsize large Large")
GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma "
    "Upsilon Phi Psi Omega ell"
)
# How many arguments each takes. In `\frac\a\b` they are whole macros, whatever those expand to.
ARITIES = dict.fromkeys(commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom") | STACKS, 2)
ARITIES |= dict.fromkeys(
    TEXTS
    | commands(
        "sqrt hat widehat bar overline underline tilde widetilde check breve dot ddot vec mathbb mathbf "
        "mathcal mathfrak mathit mathrm mathscr mathsf mathtt boldsymbol bm operatorname underbrace overbrace"
    ),
    1,
)
# \providecommand leaves these as they are.
COMMANDS = frozenset(COMPARISONS).union(
    *[ARROWS, OTHER_RELATIONS, IMPLICATIONS, EQUIVALENCES, OPERATORS, OPENERS, CLOSERS, SIZES, TEXTS, GREEK],
    SECTIONS,
    ARITIES,
    commands(
        "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf "
        "limsup ln log max min Pr sec sin sinh sup tan tanh sum prod int iint oint bigcup bigcap over "
        "choose left right middle vert Vert lvert rvert lVert rVert | mid prime star dagger top bot "
        "intercal infty partial nabla forall exists neg land lor wedge vee dots ldots cdots mathop quad "
        "qquad , ; : ! [ ] ( ) \\ Re Im P S mod bmod pmod label tag ref eqref nonumber notag intertext "
        "begin end"
    ),
) - commands("lt gt coloneq colonequals equalscolon nicefrac sfrac")

# Commands that only dress their argument, or that are easiest said in TeX.
PRELUDE = r"""
\def\ensuremath{\ifmmode\expandafter\@firstofone\else\expandafter\@inline\fi} \def\@inline#1{\(#1\)}
\def\xspace{} \def\protect{} \def\empty{} \def\@empty{} \def\space{ }
\def\@firstofone#1{#1} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2}
\def\@gobble#1{} \def\@gobbletwo#1#2{}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\def\csdef#1{\expandafter\def\csname#1\endcsname} \def\csgdef#1{\expandafter\gdef\csname#1\endcsname}
\def\cslet#1{\expandafter\let\csname#1\endcsname} \def\csuse#1{\csname#1\endcsname} \def\undef#1{\let#1\relax}
\def\csedef#1{\expandafter\edef\csname#1\endcsname} \def\csxdef#1{\expandafter\xdef\csname#1\endcsname}
\def\LetLtxMacro#1#2{\let#1#2} \let\NewCommandCopy\LetLtxMacro \let\RenewCommandCopy\LetLtxMacro
\let\DeclareCommandCopy\LetLtxMacro \def\newunicodechar#1#2{\def#1{#2}}
\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}}
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname} \def\setboolean#1#2{\csname#1#2\endcsname}
\let\newbool\newboolean \let\setbool\setboolean
\def\booltrue#1{\setbool{#1}{true}} \def\boolfalse#1{\setbool{#1}{false}}
\def\ifbool#1{\ifthenelse{\boolean{#1}}} \def\iftoggle#1{\ifbool{@toggle#1}}
\def\newtoggle#1{\newbool{@toggle#1}} \def\settoggle#1{\setbool{@toggle#1}}
\def\toggletrue#1{\booltrue{@toggle#1}} \def\togglefalse#1{\boolfalse{@toggle#1}}
\def\ifstrequal#1#2{\ifthenelse{\equal{#1}{#2}}} \def\ifstrempty#1{\ifthenelse{\isempty{#1}}}
\let\ifblank\ifstrempty \let\IfBlankTF\ifstrempty \let\@ifmtarg\ifstrempty
\def\IfBooleanTF#1{\ifstrequal{#1}{\BooleanTrue}} \def\IfNoValueTF#1{\ifstrequal{#1}{\NoValue}}
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1{\IfBooleanTF{#1}{}}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueF#1{\IfNoValueTF{#1}{}}
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \let\IfValueT\IfNoValueF \let\IfValueF\IfNoValueT
\def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1} \def\hyperref[#1]#2{#2}
\newcommand\color[2][]{} \newcommand\textcolor[3][]{{#3}} \let\mathcolor\textcolor \def\boxed#1{{#1}}
\newcommand\smash[2][]{{#2}} \newcommand\smashoperator[2][]{#2} \def\Aboxed#1{#1}
\def\lefteqn#1{#1} \def\shoveleft#1{#1} \def\shoveright#1{#1} \newcommand\MoveEqLeft[1][]{&}
\def\IEEEeqnarraymulticol#1#2#3{#3} \def\mleft{\left} \def\mright{\right}
\def\cancel#1{{#1}} \def\cancelto#1#2{{#2}} \let\Hat\hat \let\Bar\bar \let\Tilde\tilde \let\Vec\vec
\def\mathpalette#1#2{#1\textstyle{#2}} \def\raisebox#1#2{\@ifnextchar$\@raisedmath\@raisedtext#2\@nil}
\def\@raisedmath$#1$#2\@nil{\ensuremath{#1}\@raisedrest#2\@nil} \def\@raisedtext#1\@nil{\mbox{#1}}
\def\@raisedrest#1\@nil{\ifstrempty{#1}{}{\mbox{#1}}}
\def\buildrel#1\over#2{\stackrel{#1}{#2}}
\def\hiderel#1{#1} \newcommand\condition[2][]{\quad\text{where #2}}
\let\addtocounter\@gobbletwo \let\setcounter\@gobbletwo \let\setlength\@gobbletwo
\def\@setsize#1#2#3#4{}
\def\@setfontsize#1#2#3{} \def\ClassError#1#2#3{} \let\PackageError\ClassError \let\typeout\@gobble
\let\ClassWarning\@gobbletwo \let\ClassWarningNoLine\@gobbletwo \let\ClassInfo\@gobbletwo
\let\PackageWarning\@gobbletwo \let\PackageWarningNoLine\@gobbletwo \let\PackageInfo\@gobbletwo
\def\eqalign#1{\begin{aligned}#1\end{aligned}} \def\cr{\\} \let\eqalignno\eqalign
\let\leqalignno\eqalign \def\displaylines#1{\begin{gathered}#1\end{gathered}}
"""
# What a package defines, where the project has no copy of it.
PACKAGES = {
    "physics.sty": r"""\DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
        \def\div{\nabla\cdot} \def\qty{\@ifnextchar\bgroup\Bqty\relax} \DeclarePairedDelimiter\Bqty\{\}""",
    "commath.sty": r"""\DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
        \DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \DeclarePairedDelimiter\cbr\{\}""",
}
