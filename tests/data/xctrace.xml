<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'>
<schema name="time-profile">
<col><mnemonic>weight</mnemonic><engineering-type>weight</engineering-type></col>
<col><mnemonic>stack</mnemonic><engineering-type>backtrace</engineering-type></col>
</schema>
<row>
<sample-time id="1" fmt="00:00.001.500">1500000</sample-time>
<thread id="2" fmt="Main Thread  0x10 (my app, pid: 7)"><tid id="3">16</tid><process id="4" fmt="my app (7)"><pid id="5">7</pid></process></thread>
<process ref="4"/><core id="6">2</core><thread-state id="7" fmt="Running">Running</thread-state>
<weight id="8" fmt="1.00 ms">1000000</weight>
<backtrace id="9">
<frame id="10" name="Box&lt;int&gt;::fill(int&amp;)" addr="0x1010"><binary id="11" name="app" path="/opt/app"/><source line="12"><path id="12">/src/box.h</path></source></frame>
<frame id="13" name="main" addr="0x1000"><binary ref="11"/><source line="3"><path id="14">/src/main.cc</path></source></frame>
</backtrace>
</row>
<row>
<sample-time id="15">2500000</sample-time><thread ref="2"/><process ref="4"/><core ref="6"/><thread-state ref="7"/><weight ref="8"/><backtrace ref="9"/>
</row>
<row>
<sample-time id="16">3500000</sample-time>
<thread id="17" fmt="io (0x11) (my app, pid: 7)"><tid id="18">17</tid><process ref="4"/></thread>
<process ref="4"/><sentinel/><thread-state id="19">Blocked</thread-state><weight id="20">500</weight>
<tagged-backtrace id="21"><backtrace id="22">
<frame id="23" name="_$LT$a..B$u20$as$u20$c..D$GT$::run::h0123456789abcdef" addr="0x2000"/><frame ref="13"/>
</backtrace><uint64 id="24">0</uint64></tagged-backtrace>
</row>
<row>
<sample-time id="25">4500000</sample-time><thread ref="2"/><process ref="4"/><core ref="6"/><thread-state ref="7"/><weight ref="20"/><sentinel/>
</row>
</node>
</trace-query-result>
