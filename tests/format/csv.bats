# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

vtune() {
	lines 'Function Stack,CPU Time:Total,CPU Time:Self,Spin Time:Self,Module' 'Total,100,0.0,0,[Unknown]' \
		' main,100,0.0005,0,app' '  "f<a, ""b"">",90,1.250,0.25,app' '   g,5,1200.5,0,libg.so' ' idle,1,2,0,app'
}

gives_vtune() {
	exits 0 fg-collapse
	out_is 'Total;idle 2000' 'Total;main 0.5' 'Total;main;f<a, "b"> 1250' 'Total;main;f<a, "b">;g 1200500'
}

@test "VTune: self seconds become exact milliseconds, and each self column a metric" {
	vtune >in
	gives_vtune <in
	exits 0 fg-collapse --metric 'Spin Time' --full in
	out_is '@metric=Spin Time;@unit=milliseconds;Total;app`main;app`f<a, "b"> 250'
	as_saved in --full
}

@test "VTune: as spreadsheets of other locales save it" {
	lines 'sep=;' 'My report;;' ';;' 'Module;Function Stack;CPU Time:Self;' ';Total;0;' 'app; main;5,00E-04;' \
		'app;"  f<a, ""b"">";1,250;' ';;;' 'libg.so;   g;1.200,5;' 'app; idle;2' | gives_vtune
	err_is
	vtune | sed 's/^  "f[^>]*>"/"  ""f<a"," ""b"">"""/' | gives_vtune # split at the comma, and saved
	lines $'Function Stack\tCPU Time: Self' $'Total\t0s' $'  main\t500usec' $'    f<a, "b">\t1,25s' \
		$'      g\t1\xc2\xa0200,5s' $'  idle\t2000ms' | gives_vtune
}

@test "VTune: a note under the table and a cut row are skipped aloud" {
	{ vtune && lines 'Exported on Friday' '  cut sho'; } | gives_vtune
	err_has 'stdin:7: not a row of the table'
	err_has 'stdin:8: a function with no weight'
}

@test "VTune: what cannot be read for certain is an error that says why" {
	refused() { exits 2 fg-collapse && err_has "$1"; }
	lines 'Function Stack;CPU Time:Self' 'Total;0' ' main;1,250' | refused "stdin:3: '1,250' may be a fraction or thousands"
	vtune | sed 's/^ *//' | refused "stdin:3: 'main' is not indented under Total"
	vtune | sed 's/^   g/ &/' | refused 'stdin:5: the level rises by more than one'
	vtune | tr -d '"' | refused 'stdin:4: more cells than the header has'
	vtune | sed 's/>",/>,/' | refused 'stdin:4: a quote is not closed'
	vtune | sed 's/1200.5/12%/' | refused 'export values, not percentages'
	vtune | sed 's/:Self/:Total/g' | refused 'stdin:1: no column holds self weights'
}

sampled() {
	lines 'Level,Function Name,Inclusive Samples,Exclusive Samples,Inclusive Samples %,Exclusive Samples %,Module Name,' \
		'0,"app.exe","2,000",0,100.00,0.00,"",' '1,"main","2,000",500,100.00,25.00,"app.exe",' \
		'2,"List`1.Add(int32,bool)","1,500","1,500",75.00,75.00,"lib.dll",'
}

@test "Visual Studio: exclusive samples, however their digits are grouped" {
	sampled >in
	exits 0 fg-collapse in
	out_is 'main 500' 'main;List`1.Add(int32,bool) 1500'
	sed -E 's/([0-9]),([0-9]{3}")/\1.\2/g; s/,([0-9]+)\.00/,"\1,00"/g' in | fg-collapse | diff -u out -
	exits 0 fg-collapse --metric samples --labels comm --modules in
	out_is '@comm=app.exe;app.exe`main 500' '@comm=app.exe;app.exe`main;lib.dll`List`1.Add(int32,bool) 1500'
	as_saved in --full
}

@test "Visual Studio: an instrumented run weighs its time, and calls only when asked" {
	lines 'Level,Function Name,Number of Calls,Elapsed Exclusive Time %,Avg Elapsed Exclusive Time,Module Name,' \
		'1,"main",1,99.25,"1,426.50","app.exe",' '2,"get","2,893,824",0.75,0.00,"app.exe",' >in
	exits 0 fg-collapse in
	out_is 'main 99.25' 'main;get 0.75'
	exits 0 fg-collapse --metric calls in
	out_is 'main 1' 'main;get 2893824'
}

@test "Visual Studio: missing rows and translated headings are errors" {
	sampled | sed 's/^2,/3,/' | exits 2 fg-collapse
	err_has 'stdin:4: the level rises by more than one'
	sampled | sed 's/Level,Function Name/Ebene,Funktionsname/' | exits 2 fg-collapse
	err_has "no header with the column 'Function Name'; export the call tree with its exclusive columns, in English"
}
