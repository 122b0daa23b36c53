<settings>
  <fixed_source particles="10" batches="2"/>
  <cutoff time_neutron="1e-3"/><ptables>false</ptables>
  <source strength="2">
    <space type="cylindrical" origin="0 0 1"><r type="powerlaw" parameters="1 2 1"/>
      <z type="uniform" parameters="0 1"/></space>
    <angle type="mu-phi" reference_uvw="1 0 0"><mu type="tabular" parameters="-1 0 1 1 2 0"/></angle>
    <energy type="mixture">
      <pair probability="1"><dist type="discrete" parameters="1e3 1e6 0.5 0.5"/></pair>
      <pair probability="2"><dist type="uniform" parameters="1e4 1e5"/></pair>
    </energy>
  </source>
  <source><space type="spherical"><r type="powerlaw" parameters="0 2 2"/></space>
    <energy type="maxwell" parameters="1e6"/></source>
  <source><space type="cartesian"><x type="discrete" parameters="0 1 1 1"/></space>
    <energy type="tabular" interpolation="linear-linear" parameters="1 2 1 3"/></source>
</settings>
